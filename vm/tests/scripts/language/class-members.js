// Fields, private names and super, with warm sites that then meet other objects.
var make = () => class Box {
  static count = 0;
  static #made() { return ++Box.count; }
  static { this.ready = this.count === 0; }
  #value; open = true; ['k' + 1] = () => this.#value;
  constructor(value) { this.#value = value; Box.#made(); }
  get #twice() { return this.#value * 2; }
  set #twice(value) { this.#value = value / 2; }
  #bump() { this.#twice += 2; return this; }
  bump() { return this.#bump().#value; }
  static has(object) { return #value in object; }
  static read(object) { return object.#value; }
};
var A = make(), B = make();
for (var i = 0; i < 30; i++) new A(i).bump(), A.read(new A(i)), A.has(new A(i));
var a = new A(1), b = new B(5);
show(a.bump(), b.bump(), A.has(b), B.has(b), A.has(Object.create(a)), A.has(new Proxy(a, {})), A.count, B.ready, a.k1);
show(thrown(() => A.read(b)), thrown(() => a.bump.call(b)), Reflect.ownKeys(a), Object.freeze(a).bump(), { ...a });
for (i = 0; i < 100; i++) b['p' + i] = i;
delete b.open;
show(B.read(b));

class Passes { constructor(object) { return object; } }
class Stamp extends Passes { #mark = 1; field = 2; static marked(object) { return #mark in object; } }
for (i = 0; i < 30; i++) new Stamp({});
var traps = [], proxy = new Proxy({}, { defineProperty(...all) { traps.push(all[1]); return Reflect.defineProperty(...all); } });
show([proxy, [], () => {}].map(object => Stamp.marked(new Stamp(object))), traps, thrown(() => new Stamp(proxy)));
Object.defineProperty(Object.prototype, 'field', { set() { throw new Error(); }, configurable: true });
show(new Stamp({}));
delete Object.prototype.field;

class Base { constructor(...all) { this.all = all; } who() { return 'base'; } get size() { return this.all?.length; } }
class Middle extends Base {}
class Leaf extends Middle {
  own = super.size;
  constructor(...all) { var early = thrown(() => this); (() => super(early, ...all))(); }
  who() { return (() => super.who())(); }
}
for (i = 0; i < 30; i++) new Leaf(i).who();
Middle.prototype.who = () => 'middle';
show(new Leaf(1, 2), new Leaf().who());
Object.setPrototypeOf(Middle, Array);
show(Array.isArray(new Leaf(1)), thrown(() => new class extends Base { constructor() { super(); super(); } }()));

// A class under a computed key has its name before its static members run, and they may replace it.
{
  const key = 'computed', symbol = Symbol('symbol');
  const literal = { [key]: class { static seen = this.name; }, [symbol]: (class { static { this.seen = this.name; } }), 7: class { static seen = this.name; } };
  const { [key]: field, other } = new class { [key] = class { static seen = this.name; }; ['other'] = class { static name = ''; }; }();
  show(literal[key].seen, literal[symbol].seen, literal[7].seen, field.seen, other.name, typeof { [key]: class { static name() {} } }[key].name);
}
