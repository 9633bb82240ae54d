function repeat(action) {
  for (var i = 0; i < 20; i++) var result = action();
  return result;
}

// The same shapes again and again, while prototypes and getters interfere.
var tag = Symbol('tag');
function Point() { this.x = 1; this[tag] = 2; this.y = 3; }
function observe() {
  var point = new Point(), keys = [];
  for (var key in point) keys.push(key);
  var copy = Object.assign(new Point(), { y: 4, z: 5 }, { w: 6, [tag]: 7 });
  return [keys, Object.keys(point), Object.values(point), Object.entries(point), copy, copy[tag], JSON.stringify(point)];
}
show(repeat(observe));
Point.prototype.extra = 0;
Object.defineProperty(Point.prototype, 'z', { set: function (value) { this.x = -value; }, configurable: true });
show(repeat(observe));
Point.prototype.toJSON = function () { return 'point'; };
Object.defineProperty(Point.prototype, 'w', { value: 0, configurable: true });
show(thrown(observe));
delete Point.prototype.w;
show(repeat(observe));

// A getter or `toJSON` that reshapes the object being read.
function shifty() {
  return { get a() { delete this.b; this.c = 'new'; this.d = 4; return 1; }, b: 2, c: 3 };
}
show(repeat(function () { return [Object.values(shifty()), Object.assign({}, shifty()), JSON.stringify(shifty())]; }));
show(repeat(function () {
  var outer = { a: { toJSON: function () { delete outer.a; return 1; } }, b: 2, c: 3 };
  return JSON.stringify(outer);
}));

// Keys that resemble those which the parser has just seen in the same place.
[
  '{"name":1,"next":2}', '{"name":1,"nexts":2}', '{"name":1,"nex":2}', '{"name":1,"name":2,"next":3}',
  '{"name":1,"n\\u0065xt":2}', '{"name":1,"0":2,"next":3}', '{"name":"\u20ac","next":2}', '{"a\\"b":1}', '{"a"b":1}',
  '{"a\\\\":1}', '{"a\\":1}', '{"name":1,"next', '{"__proto__":1,"":2}',
].forEach(function (text) {
  show(repeat(function () {
    try { return JSON.parse(text); } catch (error) { return error.name; }
  }));
});
var wide = {};
for (var i = 0; i < 200; i++) wide['key' + i] = i;
show(repeat(function () { return JSON.stringify(JSON.parse(JSON.stringify(wide))) === JSON.stringify(wide); }));
