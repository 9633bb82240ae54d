// Map, Set, WeakMap and WeakSet.
const attempt = f => { try { return f(); } catch (e) { return e.name; } };

// Keys compare by SameValueZero, whatever form a number or a string has.
const keys = new Map([[NaN, "nan"], [-0, "zero"], [2, "two"], ["ab".repeat(20), "text"], [null, "null"]]);
for (let i = 0; i < 3; i++) {
  print(keys.get(0 / 0), keys.get(0), keys.get(0.5 * 4), keys.get("ab".repeat(10) + "ab".repeat(10)), keys.get(undefined));
}
print(Object.is([...keys.keys()][1], 0), keys.has("2"), keys.size);

// Iterators keep their place while the table grows, shrinks and is cleared.
const set = new Set();
const early = set.values();
for (let i = 0; i < 200; i++) set.add(i);
const late = set.values();
for (let i = 0; i < 150; i++) late.next();
for (let i = 0; i < 195; i++) if (i !== 7) set.delete(i);
print(early.next().value, late.next().value, set.size);
set.clear();
set.add("new");
print([...early], [...late], early.next().done);

// Random changes agree with a list, and so does an iterator that was begun before them.
let seed = 1;
const random = n => (seed = (seed * 48271) % 2147483647) % n;
const map = new Map();
let list = [], cursor = map.keys(), passed = 0, agreed = true;
for (let step = 0; step < 3000; step++) {
  const key = "k" + random(60), at = list.findIndex(entry => entry[0] === key);
  if (random(10) < ((step / 500) & 1 ? 1 : 7)) {
    map.set(key, step);
    if (at < 0) list.push([key, step]); else list[at][1] = step;
  } else {
    agreed &&= map.delete(key) === at >= 0;
    if (at >= 0) list.splice(at, 1);
    if (at >= 0 && at < passed) passed--;
  }
  if (random(5) === 0) {
    const { value, done } = cursor.next();
    agreed &&= value === list[passed++]?.[0];
    if (done) [cursor, passed] = [map.keys(), 0];
  }
  if (step % 100 === 0) agreed &&= String([...map]) === String(list) && map.size === list.length;
}
print(agreed);

// forEach sees what is added meanwhile.
const seen = [];
new Set([1, 2]).forEach((value, key, self) => { seen.push(value); if (value < 3) self.add(value + 2); });
print(seen);

// A constructor calls the adder that it finds.
class Counter extends Map { set(key, n) { return super.set(key, (this.get(key) ?? 0) + n); } }
for (let i = 0; i < 3; i++) console.log(new Counter([["a", 1], ["a", i]]));
console.log(Map.groupBy([1, 2, 3], n => n % 2), new Set("aba"), new Map(), new WeakSet());

// A weak table keeps a chain of values for as long as its first key lives.
const weak = new WeakMap(), first = {};
let links = [first];
for (let i = 0; i < 50; i++) links.push({ i });
for (let i = 50; i > 0; i--) weak.set(links[i - 1], links[i]);
links = null;
for (let i = 0; i < 100; i++) weak.set({}, [i]);
let last = first;
while (weak.has(last)) last = weak.get(last);
print(last.i, weak.get(1), weak.delete(first), weak.has(first));
print(attempt(() => weak.set(1, 1)), attempt(() => weak.set(Symbol.for("s"), 1)), weak.set(Symbol(), 1) === weak);
print(attempt(() => Map()), attempt(() => Map.prototype.get.call(weak)), attempt(() => new Map([1])));

// Instances of a value class are keys by class and payload.
const Id = Meta.valueClass("Id", { fields: ["n"] }), Other = Meta.valueClass("Other", { fields: ["n"] });
const byId = new Map([[Id(1), "small"], [Id(0.1), "wide"], [Id("a" + seed), "text"]]);
print(byId.get(Id(1)), byId.get(Id(0.1)), byId.get(Id("a" + seed)), byId.has(Other(1)), byId.has(1));

// New iterators pass over deleted entries, wherever those are, and old ones keep their place.
for (const Class of [Map, Set]) {
  const all = new Class(Array.from({ length: 300 }, (_, i) => (Class === Map ? [i, i] : i))), early = all.keys();
  early.next();
  let sum = 0;
  for (let turn = 0; turn < 290; turn++) {
    const keys = all.keys();
    for (let skipped = 0; skipped <= turn % 3; skipped++) keys.next();
    const { value } = keys.next();
    all.delete(value);
    sum = (sum * 31 + value + Number(all.has(value)) + (turn % 50 ? 0 : early.next().value)) % 1000003;
  }
  console.log(sum, [...all.keys()].join(), [...early].join());
}
