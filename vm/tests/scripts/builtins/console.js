// Node.js 26 prints the same.
const log = console.log, assign = Object.assign, range = (n, f = i => i) => Array.from({ length: n }, (_, i) => f(i));
const bare = object => Object.setPrototypeOf(object, null);

log('text', 1, -0, NaN, 1e21, null, undefined, true, Symbol('s'), Symbol(), ['text', -0], {}, []);
log(["it's", `"it's"`, '`"\'', '${"\'}', '\b\t\n\v\f\r\\\0\x7f\x9f', '\ud800', 'é€😀']);
log({ a: 1, 'b-c': 2, 2: 3, $: 4, _: 5, é: 6, '': 7, [Symbol('k')]: 8, ['__proto__']: 9 });
log({ text: 'one line of some length\n'.repeat(4) }, ['x'.repeat(90)]);

// Depth and cycles.
log({ a: { b: { c: { d: 1 }, list: [1], empty: {}, none: [], map: new Map([[1, 2]]), f() {}, bare: bare({ a: 1 }) } } });
log([[[[1], assign(/a/, { b: 1 })]]], { a: { b: { c: 1 } } }, { a: { b: { c: {} } }, d: { e: 1 } });
const ring = { name: 'ring' }, other = { ring }, list = [];
ring.self = ring, ring.other = other, other.self = other, list.push(list);
log(ring, list, { twice: [list, list] });
const map = new Map(), f = function () {};
log(map.set(map, map), f.self = f);

// Lists.
log([1, , , 4, ,], Array(5), Array(4294967295), assign([1], { extra: 2, '-1': 3 }), assign([], { 1e6: 1 }));
for (const n of [6, 7, 17, 30, 100, 101, 150]) log(range(n, i => i * i));
log(range(27, i => 'ab'.repeat(i % 4)), range(8, i => ({ i })), range(9, i => '名前'.repeat(i % 3)));
log({ nested: { numbers: range(40, i => i / 4) } }, range(7, i => 'word'.repeat(i * 2)), assign(range(8), { key: 1 }));
log(range(4, i => range(4, j => i * j)), (function () { return arguments; })(1, 'b'));
log({ first: 'a'.repeat(25), second: 'b'.repeat(22) }, { first: 'a'.repeat(25), second: 'b'.repeat(23) });

// Classes and functions.
class Point { #hidden = 1; x = 1; static origin = 0; toString() { return 'a point'; } }
class Pixel extends Point {}
class Stack extends Array {}
function Old() { this.a = 1; }
log(new Point(), new Pixel(), Point, Pixel, class {}, Stack.of(1, 2), new Stack(), new Old(), new (class {})());
log(Point.prototype, Pixel.prototype, Old.prototype, Object.create(new Old()), Object.prototype, Array.prototype);
log(log.bind().name.length > 0, Old, () => {}, async function a() {}, function* g() {}, Old.bind(), Math.max, assign(() => {}, { a: 1 }));
log(bare({}), bare([1]), bare(new Map()), bare(function n() {}), bare(class N {}), Object.create(bare({})));
log({ [Symbol.toStringTag]: 'own' }, Object.create({ [Symbol.toStringTag]: 'inherited' }), Math, JSON);
log({ get a() { throw 1; }, set b(v) {}, get c() { throw 1; }, set c(v) {} }, Object.defineProperty({}, 'hidden', { value: 1 }));
log(Object.defineProperty({}, 'neither', { get: undefined, enumerable: true }), Object.freeze([1, 2]));

// Built-in objects.
log(new Map([['a', { b: 1 }], [{}, []]]), new Set([1, 'a']), new Set(), new (class Bag extends Set {})([1]), new Set(range(8)));
log(new WeakMap(), new WeakSet(), assign(new Map(), { a: 1 }));
const pairs = new Map([[1, 'a'], [2, 'b']]), begun = pairs.keys();
begun.next();
log(pairs.entries(), pairs.values(), begun, new Set([1]).values(), new Set([1]).entries(), new Set().values());
log([].values(), 'a'[Symbol.iterator](), (function* () {})());
log(Object(1), Object(-0), Object('s'), Object(true), Object(Symbol('b')), assign(Object('ab'), { c: 1 }), new (class N extends Number {})(1));
log(new Date(0), new Date(NaN), assign(new Date(0), { a: 1 }), new (class Day extends Date {})(0), /a\/b/gi, assign(/a/, { b: 1 }), /(?<n>a)/.exec('ba'));
const rejected = Promise.reject(3);
rejected.catch(() => {});
log(Promise.resolve({ a: 1 }), new Promise(() => {}), rejected);
const revocable = Proxy.revocable({}, {}), traps = { get() { throw 1; }, ownKeys() { throw 1; } };
revocable.revoke();
log(new Proxy({ a: 1 }, traps), [new Proxy(new Proxy([1], {}), {})], new Proxy(Old, {}), revocable.proxy);

// Errors, with stacks that name no file.
const at = (error, frames = '\n    at here') => Object.defineProperty(error, 'stack', { value: error.stack.split('\n    at')[0] + frames });
log(at(new RangeError('outer')), { inner: [at(new Error('two\nlines'))] }, [at(new TypeError('short'), '')]);
log(at(assign(new Error('coded'), { code: 7 })), at(new Error('effect', { cause: at(new Error('cause')) })));
log(at(new AggregateError([at(new Error('one'), '')], 'all')), at(new (class HttpError extends Error {})('404')));
log(at(new (class Odd extends Error {})('odd')), assign(at(new Error('renamed')), { name: 'Other' }));
log(Object.create(Error.prototype), assign(Object.create(TypeError.prototype), { message: 'old' }));

// Format specifiers.
log('%s|%s|%s|%s|%s|%s|%s|%s', 'a', -0, null, Symbol('s'), { a: { b: 1 } }, new Point(), [1, [2]], () => 1);
log('%d|%d|%d|%d|%i|%i|%f|%f', '0x10', 1.5, {}, Symbol(), '12.9px', 'x', '1.5em', Symbol());
log('%j|%j|%j|%O|%c|', { a: [1] }, ring, undefined, { a: 'b' }, 'color: red', 'rest', { c: 1 });
log('%o', { a: [1, { b: { c: { d: 1 } } }] });
log('100%', 1), log('%% %x %s %s %%', 1), log('%%'), log(1, '%s', 2), log('', ''), log();
