// Built-in functions, computed keys and `for`-`in` where compiled code has short ways, and what must close those.
const often = (f) => { let last; for (let i = 0; i < 40; i++) last = f(i); return last; };
const attempt = (f) => { try { return JSON.stringify(f()); } catch (error) { return error.name; } };

const parts = (text, a, b) =>
  [text.slice(a, b), text.substring(a, b), text.substr(a, b), text.at(a), text.charAt(a), text.codePointAt(a), text[a]];
often((i) => parts("hidden class", i % 9, 9));
const rope = "a rope that is " + often(String) + " not flat";
for (const text of ["hidden class", "é", "слово😀", "", rope, "x".repeat(200).slice(100, 170), new String("boxed")]) {
  for (const [a, b] of [[0, 1], [5, undefined], [-2, -1], [99, 2], [1.5, "3"], [{ valueOf: () => 1 }, null]]) {
    console.log(attempt(() => parts(text, a, b).map((part) => part?.length > 20 ? part.length : part)));
  }
}

const look = (map, set, key) => [map.get(key), map.has(key), set.has(key)];
const map = new Map([[1, "one"], [rope, "rope"], [NaN, "nan"], [undefined, "none"]]), set = new Set(map.keys());
often((i) => look(map, set, i));
for (const key of [1, 1.0, "a rope that is " + often(String) + " not flat", NaN, undefined, {}]) console.log(attempt(() => look(map, set, key)));
console.log(attempt(() => look(Object.create(Map.prototype), set, 1)));
console.log(attempt(() => look(map, Object.setPrototypeOf(new Map(), Set.prototype), 1)));

const keys = (value) => Object.keys(value);
often((i) => keys({ a: i, b: i }).push("spoilt"));
for (const value of [{ a: 1, b: 2 }, { b: 1, 0: 2 }, [5], "hi", keys, new Proxy({ p: 1 }, {}), null]) console.log(attempt(() => keys(value)));

const heir = (prototype, descriptors) => Object.create(prototype, descriptors);
const parent = { inherited: 1 };
often((i) => Object.assign(heir(i % 2 ? parent : null), { a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 }));
for (const prototype of [parent, null, {}, { inherited: 2 }, undefined, 1]) {
  console.log(attempt(() => [Object.getPrototypeOf(heir(prototype)) === prototype, heir(prototype).inherited]));
}
console.log(attempt(() => heir(parent, { own: { value: 1, enumerable: true } })));

const put = (object, key, value) => { object[key] = value; return object; };
const fill = (object) => ["x", "y", "z"].reduce((all, key, index) => put(all, key, index), object);
const listed = (object) => { let text = ""; for (const key in object) text += key; return text; };
const both = (object) => console.log(attempt(() => fill(object)), listed(object));
often(() => listed(fill(heir(parent))));
both(heir(parent));
both(Object.preventExtensions(heir(parent)));
Object.defineProperty(parent, "y", { set(value) { console.log("set", value); }, configurable: true });
both(heir(parent));
Object.defineProperty(parent, "y", { value: 7, writable: false, enumerable: true });
both(heir(parent));

often(() => listed(fill({})));
both({ 1: 1 });
Object.prototype.late = 1;
both({});
delete Object.prototype.late;
both({});

// A dictionary inherits as any object does.
const read = (object, key) => [object[key], key in object, Object.hasOwn(object, key)];
const table = heir(parent);
often((i) => put(table, "k" + i, i));
often((i) => read(table, i % 2 ? "k3" : "missing"));
parent.missing = "found";
Object.defineProperty(table, "k3", { get: () => "got" });
for (const key of ["k2", "k3", "missing", "toString", "other"]) console.log(attempt(() => read(table, key)));
