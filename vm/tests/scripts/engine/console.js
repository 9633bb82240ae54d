console.log('text', 1, -0, null, undefined, ['text', -0], {}, []);
console.log({ a: 1, 'b-c': "it's\n", 2: [1, , , 4, , ], f: function f() {}, g: [function () {}] });
console.log({ one: { two: { three: { four: 4 }, list: [1], empty: {} } } });
var cycle = { get a() { throw 1; }, set b(value) {}, get c() { throw 1; }, set c(value) {} };
cycle.self = [cycle];
console.log(cycle);
class Point { constructor() { this.x = 1; } toString() { throw 1; } }
console.log(new Point(), Object.create(null), Object('s'), Object(1), new Date(0), [new RangeError('inner')]);
console.log((function () { return arguments; })(1), Object.assign([1], { extra: 2 }), Array(4294967295));
console.log(Array(103).fill(0));
console.log(new TypeError('outer'));
print();
print('é€😀', '\ud800', [1, [2]], {});
