// What compiled code takes for granted about iteration, `super`, strings and computed keys stops being true.
function heat(f) { let last; for (let i = 0; i < 1200; i++) last = f(i); return last; }

// Arrays get another iterator, and their iterators a `return`.
{
  const sum = list => { let total = 0; for (const n of list) total += n; return total; }, first = ([n]) => n;
  const iterators = Object.getPrototypeOf([].values()), { next } = iterators, values = Array.prototype[Symbol.iterator];
  const both = () => [heat(i => sum([i, 1])), heat(i => first([i, 1]))].join();
  const seen = [both()];
  let closed = 0;
  iterators.return = () => (closed++, {});
  seen.push(both(), closed);
  delete iterators.return;
  both();
  iterators.next = function () { const result = next.call(this); result.value *= 2; return result; };
  seen.push(both());
  iterators.next = next;
  both();
  Array.prototype[Symbol.iterator] = function* () { yield 7; };
  seen.push(both());
  Array.prototype[Symbol.iterator] = values;
  show(seen.join(' '), sum(new Set([5])), sum([1, , 2]));
}

// A home object gets another prototype.
{
  class A { one = 1; size() { return 1; } get twice() { return this.one * 2; } }
  class B extends A { size() { return super.size() + super.twice; } }
  const b = new B(), before = heat(() => b.size());
  Object.setPrototypeOf(B.prototype, { size: () => 10, get twice() { return this.one * 3; } });
  show(before, heat(() => b.size()));
}

// Classes of one source, with private names of their own, in chains of many shapes.
{
  const mixin = Base => class extends Base {
    #count = 1;
    bump() { return ++this.#count + (super.bump?.() ?? 0); }
    static read(o) { return o.#count; }
  };
  class Root { constructor() { this.added = 1; this.more = 2; } }
  const classes = [Root];
  for (let i = 0; i < 12; i++) classes.push(mixin(classes[i >> 1]));
  const things = classes.slice(1).map(C => new C());
  show(heat(i => things[i % 12].bump()), heat(i => new classes[i % 13]().more));
  let count = 0, set = 0;
  heat(i => (count += things[i % 12] instanceof classes[1]));
  Object.setPrototypeOf(classes[2].prototype, classes[1].prototype);
  Object.defineProperty(Root.prototype, 'added', { set() { set++; } });
  heat(i => (count += things[i % 12] instanceof classes[1]));
  heat(i => new classes[i % 13]());
  try { classes[3].read(things[0]); } catch (e) { show(count, set, e.name); }
}

// Computed keys that were absent, inherited or writable.
{
  const parent = { up: 1 }, child = Object.create(parent), keys = ['own', 'up', 'none', Symbol()];
  child.own = 2;
  const read = i => `${child[keys[i % 4]]} ${keys[i % 4] in child}`, all = () => (heat(read), [0, 1, 2, 3].map(read).join());
  const write = (o, key, value) => ((o[key] = value), o[key]);
  const seen = [all()];
  (parent.none = 3), delete parent.up, (parent[keys[3]] = 4);
  seen.push(all(), heat(i => write(child, 'own', i)), heat(i => write(Object.create(parent), 'fresh', i)));
  Object.freeze(child);
  Object.defineProperty(parent, 'fresh', { value: 'fixed' });
  show(seen, write(child, 'own', 0), write(Object.create(parent), 'fresh', 0));
}

// Every form of string, and every type.
{
  const long = 'abcdefgh'.repeat(20), wide = 'αβγδεζηθ'.repeat(20);
  const strings = () => ['xy', 'ξψ', long.slice(3), wide.slice(3), long + wide, wide + long, ''];
  const unit = (s, i) => s.charCodeAt(i), character = (s, i) => s[i];
  heat(i => unit('ab', i & 1) + character('ab', i & 1));
  show(strings().map(s => [unit(s, 1), unit(s, 1), unit(s, -1), unit(s, 1e3), unit(s, 0.5), character(s, 1)].join()));
  const describe = v => `${typeof v}${Array.isArray(v) ? '[]' : ''}${v === 'a' ? '!' : ''}${v == '1' ? '?' : ''}`;
  const usual = ['a', 'b', undefined, null], late = [1, 0.5, true, {}, [1], show, new Proxy([], {}), Symbol()];
  heat(i => describe(usual[i % 4]));
  show([...usual, ...late].map(describe).join());
}
