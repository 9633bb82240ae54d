function repeat(action) {
  for (var i = 0; i < 20; i++) var result = action();
  return result;
}

// A handler that forwards everything, and notes each trap.
var log = [];
var spy = new Proxy({}, {
  get: function (_, trap) {
    return function (target, key) {
      log.push(typeof key === 'string' || typeof key === 'symbol' ? trap + ' ' + String(key) : trap);
      return Reflect[trap].apply(null, arguments);
    };
  },
});
function trace(target, action) {
  var proxy = new Proxy(target, spy);
  repeat(function () { log = []; action(proxy); });
  print(log.join(', '));
}
trace({ a: 1 }, function (p) { p.a = p.a + 1; 'b' in p; delete p.b; p[0]; });
trace({ a: 1 }, function (p) { Object.assign({}, p); });
trace({ a: 1 }, function (p) { JSON.stringify(p); });
trace({ a: 1 }, function (p) { Object.isFrozen(Object.freeze(p)); });
trace([1, , 3], function (p) { p.map(String); });
trace([1, , 3], function (p) { p.join(); });
trace(function () {}, function (p) { p(); new p(); ({}) instanceof p; });
trace({}, function (p) { Object.create(p) instanceof Array; Object.setPrototypeOf(p, Object.prototype); });

// Sites that are warm meet a proxy that has been put into the chain, and then its removal.
function Base() {}
Base.prototype.inherited = 'base';
var middle = Object.create(Base.prototype), stored;
function observe() {
  var heir = Object.create(middle), keys = [];
  heir.own = 1;
  heir[7] = 2;
  for (var key in heir) keys.push(key);
  return [heir.inherited, heir.missing, heir[3], 'missing' in heir, heir instanceof Base, keys, stored];
}
show(repeat(observe));
Object.setPrototypeOf(middle, new Proxy({ listed: 1 }, {
  get: function (_, key) { return 'got ' + key; },
  has: function () { return true; },
  set: function (_, key) { stored = key; return true; },
}));
show(repeat(observe), [1, , 3].includes(undefined));
Object.setPrototypeOf(middle, Base.prototype);
show(repeat(observe));

// A dictionary does not keep a key that a prototype has a say in.
var map = Object.create({ set guarded(value) { print('setter', value); } });
for (var i = 0; i < 100; i++) map['k' + i] = i;
map['guar' + 'ded'] = 1;
map['to' + 'String'] = 2;
show(Object.keys(map).slice(99));

// A trap cannot contradict what the target has fixed.
var fixed = Object.freeze({ a: 1 });
show([
  ['get', 2], ['set', true], ['has', false], ['deleteProperty', true], ['ownKeys', []], ['ownKeys', ['a', 'a']],
  ['ownKeys', ['a', 'b']], ['getOwnPropertyDescriptor', undefined], ['getOwnPropertyDescriptor', { value: 2 }],
  ['isExtensible', true], ['getPrototypeOf', null],
].map(function (lie) {
  return thrown(function () { Reflect[lie[0]](new Proxy(fixed, { [lie[0]]: function () { return lie[1]; } }), 'a', 5); });
}).join(' '));

var revocable = Proxy.revocable(function () { return 1; }, {}), call = function () { return revocable.proxy(); };
show(repeat(call), typeof revocable.proxy, revocable.revoke(), thrown(call), thrown(function () { Array.isArray(revocable.proxy); }));

// Neither a long nor an endless chain of proxies overflows the native stack.
var endless = new Proxy({}, { getPrototypeOf: function () { return endless; } }), cycle = {};
Object.setPrototypeOf(cycle, new Proxy(cycle, {}));
show(thrown(function () { return cycle.x; }), thrown(function () { return endless instanceof Base; }));
