// Instances of value classes: equality, methods, conversions and the collector.
var Sized = Meta.interface('Sized', { methods: ['size'] });
var Count = Meta.valueClass('Count', {
  fields: ['n'],
  implements: [Sized],
  methods: { size() { return this.n; }, self() { return this; }, get twice() { return Count(this.n * 2); } },
});
var Box = Meta.valueClass('Box', { fields: ['length'] });

function equalities(a, b) {
  var found = [a === b, a == b, Object.is(a, b), [a].includes(b), [a].indexOf(b) === 0];
  if (found[0] && Meta.hash(a) !== Meta.hash(b)) return 'hashes differ';
  return found.every(function (each) { return each === found[0]; }) ? found[0] : 'tests differ';
}
// Each call makes the payloads anew, by another route.
function payloads(half, tail) {
  return [half + half, 0, -0, -1, 4294967295, half, 0.1, 1e300, NaN, Infinity, true, false, null, undefined, '',
    'a text that is long enough to be a rope' + tail, Count, Symbol.iterator, Count(1), Box(Count(0.1))];
}
var left = payloads(0.5, '!'), right = payloads(0.5, '?!'[1]), wrong = [];
right[0] = 1;
left.forEach(function (a, i) {
  if (!Count(a) || !Object.is(Count(a).n, a) || Count(a).self() !== Count(a)) wrong.push(i);
  right.forEach(function (b, j) {
    var found = [equalities(Count(a), Count(b)), equalities(Count(a), Box(b)), equalities(Box(a), b)];
    if (String(found) !== (i === j) + ',false,false') wrong.push(i + ' ' + j + ' ' + found);
  });
});
show(wrong, Meta.hash(0) === Meta.hash(-0), Meta.hash(Count(1)) !== Meta.hash(Count(2)));

// One site meets instances, objects and strings, before and after the prototype changes.
function sizes() {
  return [Count(1), { size() { return 2; }, n: 2 }, Count(0.1), Count(3)].map(function (each) {
    return each.size() + ':' + each.n + ':' + each.extra;
  }).join(' ');
}
print(sizes(), sizes());
Count.prototype.size = function () { return -this.n; };
Object.defineProperty(Object.prototype, 'extra', { value: 'x', configurable: true });
print(sizes());
delete Object.prototype.extra;
delete Count.prototype.self;
show(sizes(), Count(1).self, Count(2).twice.twice.n, Count(2)['n'], Box(5).length, Count().n);

show(Count(1) instanceof Count, Count(0.1) instanceof Sized, Box(1) instanceof Sized, {} instanceof Count);
show(typeof Count(1), Object.keys(Count(1)), Object.getPrototypeOf(Count(1)) === Count.prototype, Object(Count(4)).n);
show(thrown(function () { 'use strict'; Count(1).n = 2; }), thrown(function () { 'use strict'; Count(1).other = 2; }));
show(thrown(function () { Object.defineProperty(Count.prototype, 'n', { value: 1 }); }), delete Count.prototype.n);
show(thrown(function () { return Count.prototype.n; }), thrown(function () { Count.prototype.toString.call(Box(1)); }));
show(thrown(function () { new Count(1); }), thrown(function () { class More extends Count {} }));

var Meters = Meta.valueClass('Meters', {
  fields: ['value'],
  init: function (value) { if (value < 0) throw new RangeError('negative'); },
  methods: { valueOf() { return this.value; }, toJSON() { return this.value + ' m'; } },
});
show(Meters(2) * 3, Meters(2) < Meters(3), Meters(2) == 2, [1, 1, -1].map(function (n) {
  return thrown(function () { Meters(n); });
}));
print(Count(1) + '', Box('a'), JSON.stringify([Count(1), Box(Box({ a: Meters(2) })), Box(undefined)]));
console.log(Count(0.5), [Box(Box(Box(Box(1))))], Box({ a: Count(null) }));

// A chain of any length is compared and hashed in a loop.
for (var a = 0, b = 0, i = 0; i < 3000; i++) { a = Box(a); b = Box(b); }
show(equalities(a, b), equalities(a, Box(b)), JSON.stringify(a));

// Only an instance keeps each of these classes alive.
var orphans = [1, 0.1].map(function (payload) {
  return Meta.valueClass('Orphan', { fields: ['x'], methods: { get() { return this.x; } } })(payload);
});
for (i = 0; i < 200; i++) Meta.valueClass('Garbage', { fields: ['y'] });
show(orphans[0].get(), orphans[1].get(), String(orphans[0]));
