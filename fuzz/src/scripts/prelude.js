// What generated scripts work with: objects, long-lived sites, and a log that is the same on any engine.
var log = "", fuel = 0, s = Symbol("s"), names = new WeakMap(), named = 0;
function show(v) {
  if (Object(v) !== v) return typeof v === "symbol" ? "s" : typeof v === "string" ? "'" + v : "" + v;
  if (!names.has(v)) names.set(v, "#" + named++);
  return names.get(v);
}
function note(v) { log += show(v) + " "; return v; }
// Accessors and traps call one another, so each statement may run only so many.
function burn() { if (fuel-- <= 0) throw "spent"; }
function attempt(action) { try { note(action()); } catch (e) { log += "!" + (typeof e === "string" ? e : e.name) + " "; } }
function step(action) { fuel = 40; attempt(action); log += "\n"; }
function list(values) { var text = ""; for (var i = 0; i < values.length; i++) text += show(values[i]) + ","; return text; }
function traced(handler) {
  handler.getPrototypeOf = function (target) { burn(); return Reflect.getPrototypeOf(target); };
  return handler;
}

function F(x) { this.a = x; this.b = [x]; }
class Stamp extends function (o) { return o; } {
  #p = 0;
  static bump(o) { return #p in o ? ++o.#p : -1; }
}
class Base { a = 1; get c() { return this.a; } set c(v) { this.d = v; } m() { return this.b; } }
class Derived extends Base { b = 2; m() { super.a = 5; return super.c + "" + show(super.m()); } }
var o = [{}, { a: 1, b: 2 }, new F(3), new Derived(), [1, 2], function () {}, F.prototype, Base.prototype,
  Object.prototype];

var get = { a: x => x.a, b: x => x.b, c: x => x.c, d: x => x.d, m: x => x.m, length: x => x.length };
var set = { a(x, v) { x.a = v; }, b(x, v) { x.b = v; }, c(x, v) { "use strict"; x.c = v; },
  d(x, v) { "use strict"; x.d = v; }, m(x, v) { x.m = v; }, length(x, v) { x.length = v; } };
var remove = { a: x => delete x.a, b: x => delete x.b, c(x) { "use strict"; return delete x.c; },
  d: x => delete x.d, m: x => delete x.m, length: x => delete x.length };
var has = { a: x => "a" in x, b: x => "b" in x, c: x => "c" in x, d: x => "d" in x, m: x => "m" in x,
  length: x => "length" in x };
function getKeyed(x, k) { return x[k]; }
function setKeyed(x, k, v) { x[k] = v; }
function invoke(x) { return x.m(); }
function isA(x, c) { return x instanceof c; }
function readGlobals() { return list([typeof a === "undefined" ? 0 : a, typeof d]); }
function forIn(x) { var keys = ""; for (var k in x) keys += k + ","; return keys; }
function entries(x) { return list(Object.keys(x)) + list(Object.values(x)); }
function rest(x) { var { a, ...others } = x; note(a); return others; }
function spread(x) { return list([...x]); }
function exact(v) { return (Object.is(v, -0) ? "-0" : show(v)) + ","; }
// Keeps a string from doubling in a loop.
function short(v) { return typeof v === "string" && v.length > 20 ? "long" : v; }
// Objects of many shapes, each with a prototype of its own. Some lack `w`.
function mixed() {
  return ["uvw", "vuw", "wuv", "uv", "auv", "avwu", "vu", "wvu", "bcuv", "ubv"].map((keys, n) => {
    var made = Object.create({ m() { return n + this.u; } });
    for (var key of keys) made[key] = n;
    return made;
  });
}
// The ways to run a coroutine to its end.
function drain(generator) { var text = ""; for (var v of generator) text += exact(v); return text; }
function pump(generator) {
  for (var n = 0, r = generator.next(); !r.done; n++) { note(r.value); r = n == 5 ? generator.throw("in") : n == 8 ? generator.return(n) : generator.next(n); }
  return r.value;
}
function settle(promise) { promise.then(note, e => note(typeof e === "string" ? e : e.name)); }
