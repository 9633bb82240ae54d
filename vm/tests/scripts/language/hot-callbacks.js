// The methods of arrays that take a callback do the same once their calls are hot.
const uses = () => ({
  every: (list, f) => list.every((value, index, all) => !f(value, index, all)),
  filter: (list, f) => list.filter((value, index, all) => f(value, index, all)),
  find: (list, f) => list.find((value, index, all) => f(value, index, all)),
  findIndex: (list, f) => list.findIndex((value, index, all) => f(value, index, all)),
  forEach: (list, f) => list.forEach((value, index, all) => f(value, index, all)),
  map: (list, f) => list.map((value, index, all) => f(value, index, all)),
  reduce: (list, f) => list.reduce((total, value, index, all) => total + "," + f(value, index, all), ""),
  some: (list, f) => list.some((value, index, all) => f(value, index, all)),
});
const hot = uses(), isOdd = (value) => value % 2 === 1;
const warm = (use) => { for (let i = 0; i < 12; i++) use([2, 4, i, 6], isOdd); };
const text = (value) =>
  Array.isArray(value) ? `${value.constructor.name}(${value.length})${JSON.stringify(Object.entries(value))}` : String(value);

function check(title, make, act, undo = () => {}) {
  for (const [name, use] of Object.entries(hot)) {
    warm(use);
    let seen = "", result;
    const note = (event) => { seen += " " + event; }, list = make(note);
    try {
      result = use(list, (value, index, all) => (note(`${index}:${value}`), act(value, index, all, note)));
    } catch (error) {
      result = "threw " + error.message;
    }
    undo();
    console.log(title, name, text(result), "|" + seen);
  }
}
const never = () => false, evens = () => [2, 4, 6, 8];

check("plain", () => [2, 4, 5, 6, 7, 9, 11, 13, 15], isOdd);
check("empty", () => [], isOdd);
check("holes", () => [, 2, , , undefined, 3, ,], isOdd);
check("shrinks", evens, (value, index, all) => { all.length = 2; });
check("grows", evens, (value, index, all) => { all.push(1); });
check("shifts", () => Array.from({ length: 24 }, (_, i) => i * 2), (value, index, all) => { all.shift(); });
check("throws", evens, (value) => { if (value === 6) throw new Error("at six"); });
check("frozen", () => Object.freeze([2, 3]), isOdd);
check("like an array", () => ({ __proto__: Array.prototype, length: 2, 1: 3 }), isOdd);
check("subclass", () => (class Kin extends Array {}).of(2, 3), isOdd);
check("getter", (note) => Object.defineProperty(evens(), 1, { get() { note("get"); return 3; } }), isOdd);
check("proxy behind", evens, (value, index, all, note) => {
  if (index > 0) return;
  delete all[1];
  delete all[2];
  const has = (_, key) => (note("has " + key), key === "2");
  Object.setPrototypeOf(all, new Proxy([], { has, get: (_, key) => (note("get " + String(key)), 10) }));
});

const original = Object.getOwnPropertyDescriptor(Array, Symbol.species);
class Other extends Array {}
check("species", () => (Object.defineProperty(Array, Symbol.species, { get: () => Other }), [2, 3]), isOdd,
  () => Object.defineProperty(Array, Symbol.species, original));
check("constructor", () => (Array.prototype.constructor = Other, [2, 3]), isOdd, () => { Array.prototype.constructor = Array; });

// The holes of a sparse array take no time.
for (const name of ["every", "filter", "forEach", "reduce", "some"]) {
  warm(hot[name]);
  console.log(name, text(hot[name](Object.assign([], { 5: 2, 9_000_000: 3 }), isOdd)));
}

// A trace has only the script's own frames.
for (const [name, use] of Object.entries(hot)) {
  const lines = (use) => {
    let stack;
    use([1], () => { stack = new Error().stack; });
    return stack.split("\n").filter((line) => line.includes("hot-callbacks")).length;
  };
  const cold = lines(uses()[name]);
  warm(use);
  console.log(name, lines(use) === cold);
}

// A result gets its values whatever setters appear meanwhile.
check("setter", evens, (value, index, all, note) => {
  if (index === 0) Object.defineProperty(Array.prototype, 1, { set() { note("set"); }, configurable: true });
  return index < 3 && "kept";
}, () => { delete Array.prototype[1]; });
check("inherited", () => (Array.prototype[1] = 3, [2, , 4]), never, () => { delete Array.prototype[1]; });
