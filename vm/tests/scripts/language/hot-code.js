// Each function runs until `--jit=stress` has compiled it, and then meets what it has not met before.
const TURNS = 1200;
function heat(f) { let last; for (let i = 0; i < TURNS; i++) last = f(i); return last; }

// Integers overflow, and lose their sign at zero.
{
  const add = (a, b) => a + b, mul = (a, b) => a * b, rem = (a, b) => a % b, neg = a => -a, unsigned = a => a >>> 0;
  heat(i => add(i, 1) + mul(i, 2) + rem(i, 7) + neg(i + 1) + unsigned(i));
  show(add(2147483647, 1), add('a', 1), add(0.5, 1), mul(0, -1), mul(65536, 65536), rem(-7, 7), rem(1, 0), neg(0), unsigned(-1));
  const half = a => a / 2, items = [1, 2, 3], at = a => items[half(a)];
  heat(i => at(i & 2));
  show(at(4), at(1), at(-0), at(8), half(0 * -1));
}

// A NaN from any source is the same key.
{
  const divide = (a, b) => a / b, keys = new Map([[NaN, 'found']]);
  show(heat(i => keys.get(divide(0, i * 0))), heat(i => [divide(0, i * 0)].includes(NaN)), heat(i => Object.is(-divide(0, i * 0), NaN)));
}

// A prototype changes while the loop that rests on it is running.
{
  class Base { get size() { return 1; } name() { return 1; } }
  class Leaf extends Base {}
  const leaf = new Leaf(), changes = [
    () => { Leaf.prototype.name = () => 10; },
    () => { Base.prototype.extra = 100; },
    () => Object.defineProperty(Leaf.prototype, 'size', { value: 1000 }),
    () => { delete Leaf.prototype.name; },
    () => Object.setPrototypeOf(Leaf.prototype, { name: () => 10000 }),
  ];
  const sums = changes.map(change => {
    let sum = 0;
    for (let i = 0; i < TURNS; i++) {
      if (i === TURNS - 3) { change(); sum = 0; }
      sum += leaf.name() + leaf.size + (leaf.extra ?? 0) + (leaf instanceof Base);
    }
    return sum;
  });
  show(sums);
}

// A setter appears above a property that a constructor adds, and a global is hidden or moved.
{
  function Point(x) { this.x = x; this.y = x; }
  const make = i => new Point(i);
  heat(make);
  Object.defineProperty(Point.prototype, 'y', { set(y) { this.z = y; } });
  show(make(1));
  Point.prototype = { kind: 'new' };
  show(make(2), make(2).kind);
  globalThis.first = 1, globalThis.last = 2;
  const read = () => last;
  heat(read);
  delete globalThis.first;
  show(read(), delete globalThis.last, thrown(read));
}

// Inlined functions throw, and their callers catch.
{
  const inner = (x, y) => { if (x < 0) throw new RangeError('negative'); return x + y.length; };
  const middle = (x, y) => { try { return inner(x, y) * 2; } finally { steps++; } };
  const outer = (x, y) => { let kept = x + 0.5; try { kept = middle(x, y); } catch (e) { return e.name + kept; } return kept; };
  var steps = 0;
  heat(i => outer(i, 'ab'));
  show(outer(-1, ''), outer(1, null), outer(1, [1]), heat(i => outer(i % 2 ? -1 : 1, 'a')), steps);
}

// Holes, elements that a prototype has, and arrays that may not grow.
{
  const get = (a, i) => a[i], put = (a, i) => { a[i] = i; return a; }, push = a => a.push(0), sum = a => { let s = 0; for (const x of a) s += x; return s; };
  heat(i => get([1, 2], i & 1) + push(put([0], 1)) + sum([1, 2]));
  show(get([, 1], 0), get('ab', 1), put(Object.freeze([5]), 1), thrown(() => push(Object.preventExtensions([]))), sum([1, , 2]), sum(new Set([4])));
  Object.defineProperty(Array.prototype, 1, { get: () => 7, set() {}, configurable: true });
  const seen = [get([0], 1), put([0], 1).length, sum([1, , 2])].join();
  delete Array.prototype[1];
  show(seen);
}

// Arguments that are missing or surplus, `new.target`, and constructors that return something else.
{
  function count(a, b) { return arguments.length + ':' + b + arguments[2]; }
  const rest = (a, ...others) => others.length, functions = [count, rest, (a, b, c) => c, Math.abs, a => a, () => 0];
  class Made { constructor(other) { this.by = new.target.name; if (other) return other; } }
  class Child extends Made { #own = 1; own() { return this.#own; } }
  show(heat(i => count(i) + count(i, 1, 2) + rest(1, 2, 3) + count.call(null, 1, i)), heat(i => functions[i % 3](1) + '' + functions[i % 6](-1)));
  const make = (Class, other) => new Class(other);
  heat(() => make(Child).own());
  show(make(Made), make(Child, [1]), make(Child, 5), thrown(() => Child.prototype.own.call({})), thrown(() => make(() => {})));
}

// Many shapes at one site, and then some that no table has.
{
  const objects = Array.from({ length: 300 }, (_, i) => ({ ['k' + i]: 0, value: i }));
  const bump = o => ++o.value, named = (o, key) => o[key];
  show(heat(i => bump(objects[i % 300]) + named(objects[i % 7], 'value')));
  show(bump({ __proto__: objects[1] }), bump({ get value() { return 3; } }), bump(Object.freeze({ value: 1 })), bump({}), named('ab', 'length'));
}

// A whole number in the form of a double meets a computed one, where both have been written to the frame.
{
  function mixed(x, given, a, p) {
    var v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11;
    if (given) { if (x > 100) return 0; } else {
      x = a / 2; v0 = a + 1; v1 = a + 2; v2 = a + 3; v3 = a + 4; v4 = a + 5; v5 = a + 6;
      v6 = a + 7; v7 = a + 8; v8 = a + 9; v9 = a + 10; v10 = a + 11; v11 = a + 12;
      p.k = 1; p.k = p.j + v0 + v1 + v2 + v3 + v4 + v5 + v6 + v7 + v8 + v9 + v10 + v11;
    }
    if (!x) return 1;
    Date.now();
    return x + 1;
  }
  const p = { k: 0, j: 0 }, half = 1.5;
  heat(() => mixed(200.5, true, 1, p) + mixed(4, true, 1, p) + mixed(0, false, 8, p) + mixed(0, true, 1, p));
  show(mixed(half + 0.5, true, 1, p));
}
