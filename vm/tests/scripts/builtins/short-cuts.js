// Built-ins skip steps that no script can see. Here scripts can see them.

// A constructor that takes an iterable reads an array as its iterator would.
const growing = [[1, "a"], { get 0() { growing.push([3, "c"]); return 2; }, 1: "b" }];
show([...new Map(growing)], [...new Set([1, , 1, -0, NaN, NaN, 7, 8])]);
const shrinking = [{ get 0() { shrinking.length = 1; return "k"; } }, ["lost", 1]];
show(Object.fromEntries(shrinking), new Set(Array(1000).fill(1)).size, thrown(() => new WeakSet([{}, 1])));
class Doubling extends Set { add(...values) { return super.add(values[0] * 2 + values.length); } }
class Crossed extends Map { get set() { return WeakMap.prototype.set; } }
show([...new Doubling([1, 2])], thrown(() => new Crossed([[{}, 1]])));
const iterators = Object.getPrototypeOf([].values());
show(thrown(() => new Map([[1, 1], { get 0() {
  iterators.return = function () { show("closed before", this.next().value); };
  throw new RangeError();
} }, [3, 3]])));
delete iterators.return;

// A large object is spread, and listed, without a look-up for each key.
const symbol = Symbol("s"), large = { [symbol]: "symbol" };
for (let i = 0; i < 80; i++) large[i % 10 ? "k" + i : 100 - i] = i;
delete large.k3;
large.k3 = "last";
Object.defineProperty(large, "hidden", { value: 1 });
Object.defineProperty(large, "fixed", { value: 2, enumerable: true });
Object.defineProperty(large, "__proto__", { value: null, enumerable: true });
const copy = { ...large, k1: "new" }, { k2, 100: first, ...rest } = large;
print(Reflect.ownKeys(copy).map(String).join(), copy[symbol], copy.k1, Object.getPrototypeOf(copy) === Object.prototype);
show(Object.getOwnPropertyDescriptor(copy, "fixed"), "k2" in rest, 100 in rest, Object.values(rest).join());
Object.defineProperty(large, "k4", { get() { delete this.k5; return "got"; }, enumerable: true });
show(Object.entries(large).slice(8, 13), { ...large }.k4);

// Indices that are keys of a shape.
const frozen = Object.freeze(Object.assign([1, , 3], { name: "n" }));
const sealed = Object.seal([1, 2, 3]), mixed = Object.defineProperty([1, 2, 3], 1, { get: () => "getter" });
frozen[0] = sealed[0] = mixed[1] = 9;
show(frozen[0], frozen[1], frozen[2], frozen.indexOf(3), frozen.map((x) => x), sealed, [...mixed]);
const ids = { 5: "a", set 6(value) { show("setter", value); } };
Object.defineProperty(ids, 7, { value: "fixed" });
ids[5] = ids[6] = ids[7] = "b";
show(ids[5], ids[7], Reflect.set({}, 5, "c", ids), Reflect.defineProperty(ids, 7, { value: 1 }), ids[5]);

// Sorting compares the first eight units as a number.
show(["abcdefghz", "abcdefgha", "ab\0", "ab", "aĀa", "aÿz", "aāa", "aĀ", "aþ", "", "aÿ"].sort());

// Rounding asks for all the digits only at what may be a tie.
show([2.5, 0.125, 1.005, 1.45, 1.4500000000000002, 1.4499999999999997, 9.95, 9.96, 5e-324].map((x) => x.toPrecision(2)));
show((2.5).toPrecision(1), (99.5).toExponential(1), (1.005).toPrecision(3), (0.15).toPrecision(1), (0).toExponential());

// A bound function takes any number of arguments.
show(((...all) => all.join("")).bind(null, 1, 2, 3, 4, 5, 6)(7, 8, 9, 10, 11, 12));

// A large object is copied to one that has properties, setters or a lock.
const many = Object.fromEntries(Array.from({ length: 90 }, (_, i) => [i === 50 ? "toString" : "m" + i, i]));
const brief = (object) => [Object.keys(object).length, Object.keys(object).slice(0, 3), object.m7, object.m89];
show(brief({ m7: "old", z: 0, ...many }), brief({ get m7() {}, ...many }), brief(Object.assign({ m7: 0 }, many)));
show(brief(Object.assign({ set m7(value) { show(value, this.m6, this.m8); delete many.m89; } }, many)));
show(thrown(() => Object.assign(Object.preventExtensions({}), many)), Object.keys(Object.assign({}, large))[0]);
show(thrown(() => Object.assign(Object.create(Object.freeze({ m3: 0 })), many)));

// Objects of one shape are locked by one plan for each level.
for (const lock of [Object.preventExtensions, Object.seal, Object.freeze]) {
  for (const object of [{ a: 1, b: 2 }, { a: 3, b: 4 }, [5, 6], [7, 8]].map(lock)) {
    object.a = object[0] = 0;
    show(object, delete object.b, Object.isSealed(object), Object.isFrozen(object));
  }
}
