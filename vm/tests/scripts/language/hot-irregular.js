// Irregular objects in compiled code: each function is heated, and then what it rests on changes.
const TURNS = 1200;
function heat(f) { let last; for (let i = 0; i < TURNS; i++) last = f(i); return last; }
const names = ['a', 'b', 'c', 'd', 'e', 'f'];
const records = Array.from({ length: 40 }, (_, n) => {
  const record = Object.create(n % 5 ? Object.prototype : { z: 0 });
  names.forEach((name, at) => { if (n >> at & 1) record[name] = at + 1; });
  return record;
});
const total = test => records.reduce((sum, record) => sum + names.reduce((sum, name) => sum + test(record, name), 0), 0);

// A computed key that was absent comes to be inherited, and goes again.
{
  const { hasOwnProperty } = Object.prototype;
  const tests = [
    (record, name) => record[name] ?? 0,
    (record, name) => name in record,
    (record, name) => record.hasOwnProperty(name),
    (record, name) => hasOwnProperty.call(record, name),
    (record, name) => Object.hasOwn(record, name),
  ];
  const all = () => tests.map(total);
  for (let i = 0; i < 6; i++) all();
  show(all());
  Object.prototype.c = 1000;
  show(all(), all());
  Object.defineProperty(Object.prototype, 'c', { get: () => 2000 });
  show(all(), all());
  delete Object.prototype.c;
  show(all());
  const odd = [[[7], '0'], [[], 'length'], [() => {}, 'name'], [new Proxy({ a: 1 }, {}), 'a'], [{ 1: 2 }, 1], [{ get a() { return 3; } }, 'a']];
  show(tests.map(test => odd.map(([object, key]) => test(object, key))));
  show(tests[3]('text', 'length'), thrown(() => tests[3](null, 'a')), thrown(() => tests[4](undefined, 'a')));
  show(tests[2]({ hasOwnProperty: () => 'mine' }, 'a'));
  hasOwnProperty.call = () => 'replaced';
  show(tests[3]({}, 'a'));
  delete hasOwnProperty.call;
}

// Getters and `super` among many classes from one mixin.
{
  class Base { constructor(n) { this.n = n; } get size() { return this.n; } name() { return 1; } }
  const mixin = Parent => class extends Parent { get size() { return super.size + 1; } name() { return super.name() + 1; } };
  const classes = Array.from({ length: 12 }, (_, n) => (n % 3 ? mixin(mixin(Base)) : mixin(class extends Base {})));
  const objects = [...classes.map((Class, n) => new Class(n)), { size: 100, name: () => 100 }];
  const all = () => objects.map(object => object.size + 1000 * object.name());
  show(heat(all));
  Object.defineProperty(classes[1].prototype, 'size', { get() { return -this.n; } });
  Object.defineProperty(classes[2].prototype, 'size', { get: undefined });
  Object.defineProperty(classes[3].prototype, 'size', { get: Object.prototype.valueOf.bind(7) });
  show(all());
  Object.setPrototypeOf(classes[4].prototype, { size: 40, name: () => 40 });
  show(all(), heat(all));
  Object.defineProperty(classes[5].prototype, 'size', { get() { throw new RangeError(); } });
  show(thrown(all));
}

// Getters that objects have themselves, as the exports of a bundled module are.
{
  const exported = n => Object.defineProperty({ ['k' + n]: n }, 'length', { get() { return this['k' + n]; }, configurable: true });
  const few = [exported(1), exported(1)], many = [[1, 2], (function () { return arguments; })(1), ...names.map((_, n) => exported(n)), ...records.slice(0, 9)];
  const one = object => object.length, any = object => object.length, all = () => [few.map(one), many.map(any)];
  show(heat(all));
  Object.defineProperty(few[0], 'length', { get: () => 'other' });
  Object.defineProperty(many[2], 'length', { get: undefined });
  show(all());
}

// Calls through `bind`, `call` and `apply`.
{
  function list() { return [String(this), ...arguments]; }
  const bound = [list.bind('a'), list.bind('b', 1, 2), list.bind('c', 1).bind('d', 2), Math.max.bind(null, 9)];
  const applied = (f, list) => f.apply('t', list), called = (f, a) => f.call('u', a);
  show(heat(() => bound.map(f => [f(), f(3, 4), applied(f, [5]), called(f, 6)])), bound.map(f => f.name + f.length));
  heat(i => applied(list, [i]) && called(list, i));
  show(applied(list, [1, , 3]), applied(list, { length: 1, 0: 'a' }), applied(list, null), applied(list, Array(300).fill(0)).length);
  show(thrown(() => applied(class {}, [])), thrown(() => called(class {})), thrown((class {}).bind(null, 1)), thrown(() => applied(list, 1)));
  const deeper = (() => deeper()).bind(null, 1, 2, 3);
  show(thrown(deeper), ((a, b, c) => {}).bind(null, 1).length, Object.getPrototypeOf((async () => {}).bind()) === Function.prototype);
}

// An operand that is missing at times is in no order, but `null` is zero.
{
  const order = (a, b) => [a < b, a <= b, a > b, a >= b, !(a < b)].map(Number).join('');
  heat(i => order(i % 3 ? i : undefined, i % 5 ? 600 : undefined));
  show(order(undefined, 1), order(-1, undefined), order(undefined, undefined), order(null, 1), order(0, null), order(0.5, 1), order('2', 1));
  let asked = 0;
  show(order(undefined, { valueOf: () => asked++ }), asked);
}

// Strict equality of values of all sorts.
{
  const symbol = Symbol(), object = {}, text = names.join('');
  const values = [0, -0, 1, 0.5 * names.length - 2, 0.5, NaN, '', 'abcdef', text, text + '!', symbol, Symbol(), object, {}, null, undefined, true];
  const same = (a, b) => a === b;
  const table = () => values.map(a => values.map(b => +same(a, b)).join(''));
  for (let i = 0; i < 8; i++) table();
  show(table());
}

// Remainders of numbers that are no small integers.
{
  const rest = (a, b) => a % b;
  heat(i => rest(i * 4294967297, 2147483647));
  show(rest(2 ** 53 - 1, 2 ** 31), rest(2 ** 53, 7), rest(2 ** 63, 7), rest(2 ** 40 - 1, 2 ** 32), rest(-0, 3), rest(-(2 ** 40), 2), rest(5.5, 2));
  show(rest(2 ** 40, 0), rest(2 ** 40, -7), rest(2 ** 40, 1.5), rest(NaN, 1), rest(Infinity, 1), rest(3, Infinity), rest('7', 4));
}

// Rounding.
{
  const round = a => Math.round(a);
  heat(i => round(i / 7));
  show([0.5, -0.5, 1.5, -1.5, 2.4, -2.6, 0.49999999999999994, 0.2, -0.2, -0, 2 ** 52 + 1, -(2 ** 52) - 1, 2 ** 52 - 0.5, 2 ** 53 + 2, NaN, -Infinity].map(round));
}

// Elements that are not there.
{
  const at = (list, index) => list[index], all = () => [-2, -1, 0, 1, 5].map(index => at([7, , 9], index));
  show(heat(all));
  Array.prototype[-1] = 'before';
  Object.prototype[5] = 'after';
  show(all(), at(Object.assign([], { '-1': 'own' }), -1), at(new Proxy([], { get: (_, key) => key }), -1));
  delete Array.prototype[-1];
  delete Object.prototype[5];
  const keys = object => { let text = ''; for (const key in object) text = text + key; return text; };
  show(heat(i => keys(i % 2 ? records[i % 40] : undefined)), keys(null), keys('ab'), keys(1));
}

// Copies that overwrite, and prototypes that come to have a say in them.
{
  class Target { a = 0; z = 0; }
  const merged = source => Object.assign(new Target(), source), spread = source => ({ a: 0, z: 0, ...source });
  show(heat(i => [merged(records[i % 40]), spread(records[i % 40])]));
  Object.defineProperty(Target.prototype, 'b', { set(value) { this.z = value; } });
  show(merged(records[39]), spread(records[39]), Object.assign(records[3], records[3]));
  const map = { gone: 1 }, keys = () => { const all = []; for (const key in map) all.push(key); return all.slice(-2); };
  for (let i = 0; i < 100; i++) map['k' + i] = i;
  show(keys(), keys());
  Object.prototype.late = 1;
  show(keys());
  delete Object.prototype.late;
  const pick = key => ({ a: 1, undefined: 2, null: 3 })[key];
  show(keys(), heat(i => pick(i % 2 ? undefined : 'a')), pick(null), pick(1));
}

// Squares.
{
  const square = a => a ** 2;
  heat(square);
  show([3, -0, 65536, 1.5, 1e200, NaN, '4'].map(square));
}

// Fields of a base class with many heirs, and deleting by computed keys.
{
  class Base { first = 1; #own = 2; get own() { return this.#own; } }
  const classes = Array.from({ length: 20 }, () => class extends Base { last = 3; });
  show(heat(i => new classes[i % 20]()), heat(i => new classes[i % 20]().own));
  const without = (record, name) => { const copy = { ...record, z: 0 }; return [delete copy[name], copy]; };
  const remove = (record, name) => delete record[name];
  show(heat(i => without(records[i % 40], names[i % 6])), without(records[7], 'b'), without(records[7], 'z'), without(records[7], 'f'));
  heat(i => remove({ a: 1, b: 2 }, names[i % 3]));
  show(remove(Object.freeze({ a: 1, b: 2 }), 'a'), remove([], 'length'), remove(new Proxy({}, { deleteProperty: () => false }), 'a'));
}

// A spread is planned by shapes, which do not show indices, and makes no holes.
{
  const copy = (first, source) => ({ first, ...source }), call = (...list) => Math.max(-1, ...list, ...new Set(list));
  heat(i => copy(i, records[i % 40]) && call(i));
  const indexed = { ...records[3] };
  indexed[0] = 'zero';
  show(copy(0, records[3]), copy(0, indexed), copy(0, { first: 1 }), copy(0, { get a() { return 5; } }), copy(0, 'hi'), copy(0, [9]), call(), call(3, 4));
}
