function outer(a, b) { let c = [a]; { let d = b; var f = () => { c = [c, d, a++]; return () => c; }; } return f; }
for (let i = 0; i < 2; i++) print(outer(i, "x")()(), (() => i)());

function* g(a) { try { for (var k in a) yield k + (yield* [1, a]); } finally { yield [a, yield]; } }
var it = g({ p: 1, q: 2 }); it.next(); it.next(3); print([...g([5])], it.return(1), it.next());

async function h(x) { try { return [await x, await Promise.reject(x)]; } catch (e) { return { e, f: await h.name }; } }
h({}).then(print);

class A { #p = 1; static #s; #m() { return this.#p++; } get v() { return this.#m() + (#p in this); } static { A.#s = A; } }
class B extends A { f = 2; constructor(...r) { super(...r); this.r = new.target; } m() { super.w = 1; return super.v + super["v"]; } }
print(new B(1).m(), new (class extends B {})().v);

function e(a) { let z = 1; with ({ w: 2 }) { eval("var y = a + z + w; () => [this, y]")(); } return y + eval("new.target"); }
print(e(1), delete e.y);

function args(a, b, ...r) { return [arguments.length, r]; }
function mapped(a, b) { arguments[0] = b; b = {}; return [a, arguments[1], () => a]; }
print(args(1, 2, 3), mapped(1, 2), mapped.apply(null, [1]), args(...[1, 2], 3), new mapped(...[4]));

var { a = 1, b: [c, , ...d], ...rest } = { b: [1, 2, 3], z: 0, 7: 1 };
var o = { a, get g() { return this.a; }, set g(v) {}, [c]: d, ...rest, __proto__: rest };
o.g = o.g; o[c]++; delete o.a; print("g" in o, o instanceof Object, o?.x?.y, [1, , ...d, 2]);

function loops(o) { var s = ""; out: for (var k in o) for (var v of o[k]) { if (v > 1) continue out; s += `${k}${v}`; } return s; }
print(loops({ a: [1, 2], b: new Set([0, 3]), c: "01" }), new Map([[1, 2]]).get(1));

function t(s, ...v) { return s.raw.length + v.length; }
function f(x) { try { switch (x) { case 1: return t`a${x}b`; case "s": throw /x/g; } } catch (e) { return e.test("x"); } finally { x = typeof x; } }
let l = f(1); const k = [f("s"), f(2), -l, l ** 2 % 3, l << 1 | 2, !l]; print(k, JSON.stringify({ l }));
