var base = { inherited: 1 };
var object = Object.create(base, { b: { value: 2, enumerable: true }, hidden: { get: function read() { return 3; } } });
object[1] = object.a = 'x';
show(Object.keys(object), Object.values(object), Object.entries(object), Object.getOwnPropertyNames(object));
show(Object.getOwnPropertyDescriptors(object), Object.keys('ab'), Object.getOwnPropertyNames([1]));
show(Object.hasOwn(object, 'inherited'), object.propertyIsEnumerable('hidden'), base.isPrototypeOf(object));
show(Object.assign({ a: 0 }, null, 'z', object, { get c() { return [4]; } }), Object.is(NaN, NaN), Object.is(0, -0));

show([{ get: 1 }, { get: undefined, value: 1 }, 1, { value: 3 }].map(function (descriptor) {
  return thrown(function () { Object.defineProperty(object, 'b', descriptor); });
}));
var target = {};
show(thrown(function () { Object.defineProperties(target, { a: { value: 1 }, b: null }); }), 'a' in target);
show(Object.defineProperties(target, {
  get a() { return { value: ['fresh'], enumerable: true }; },
  get b() { return { value: ['too'], enumerable: true }; },
}));

[Object.preventExtensions, Object.seal, Object.freeze].forEach(function (lock) {
  var locked = lock([1]);
  show(Object.isExtensible(locked), Object.isSealed(locked), Object.isFrozen(locked), lock(1));
});

show(object.__proto__ === base, thrown(function () { base.__proto__ = object; }), Object.create(null).__proto__);
show(Object.getPrototypeOf(Object.setPrototypeOf(object, null)), thrown(function () { Object.create(1); }));
show([undefined, null, 1, 's', true, [], Object, new Error(), new Date(0), JSON, (function () { return arguments; })()]
  .map(function (value) { return Object.prototype.toString.call(value); }));
target.__defineGetter__('g', function getter() { return 5; });
show(target.g, Object.create(target).__lookupGetter__('g'), target.__lookupSetter__('g'), typeof Object(1), Object(null));
