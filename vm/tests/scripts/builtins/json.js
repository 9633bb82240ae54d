show(JSON.parse(' { "a" : [ 1 , -0, 2.5e3, 1E-2, 12345678901234567890, true, null, {} ], "1": [], "a\\n": "\\u20ac\\/" } '));
show(JSON.parse('{"€":"é€","b":1.5,"b":2}'), Object.keys(JSON.parse('{"__proto__":1}')));
show(['', '01', '1.', '-', '+1', '.5', '[1,]', '{"a":1,}', '{a:1}', '[1}', '"\n"', '"\\x"', '"\\u12"', '"a', 'tru', '1 2']
  .filter(function (text) { return thrown(function () { JSON.parse(text); }) !== 'SyntaxError'; }));
show(JSON.parse('{"a":[1,2],"b":3}', function (key, value) {
  print(key);
  return value === 1 ? undefined : typeof value === 'number' ? [value] : value;
}));

function f() {}
print(JSON.stringify({ b: [undefined, f, NaN, -0, 1e21], 2: Object('s'), c: undefined, d: f, e: Object(false) }));
print(JSON.stringify('"\\\b\f\n\r\t\x01é€\ud83d\ude00\ud83d'), JSON.stringify(undefined), JSON.stringify(f));
print(JSON.stringify({ a: [1, { b: [] }, {}], c: { d: undefined } }, null, 2), JSON.stringify([1], null, 'abcdefghijklm'));
print(JSON.stringify({ a: 1, b: { a: 2, c: 3 }, 1: 4 }, ['b', 'a', 1, 'b', {}]));
print(JSON.stringify({ a: { toJSON: function (key) { return [key]; } }, b: 1 }, function (key, value) {
  return value === 1 ? Object.keys(this) : value;
}));
var shrinking = { get a() { delete this.b; this.c = 3; return 1; }, b: 2 }, shared = {}, cycle = { list: [] };
cycle.list.push(cycle);
print(JSON.stringify(shrinking), JSON.stringify([shared, shared]), thrown(function () { JSON.stringify(cycle); }));
