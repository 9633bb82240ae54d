// Patterns and for-of, warmed up on plain arrays before their iteration is changed.
var first = ([a, b = 'none']) => [a, b], copy = list => [...list];
function sum(list) { var total = 0; for (var item of list) { if (item > 9) break; total += item; } return total; }
for (var i = 0; i < 30; i++) first([i]), copy([i]), sum([1, 2, 30]);
var all = list => show(first(list), copy(list), sum(list));
all([1, 2, 3]);

var iterators = Object.getPrototypeOf([].values()), next = iterators.next, closed = [];
iterators.return = function () { closed.push(next.call(this).value); return {}; };
all([1, 20, 3]);
delete iterators.return;
iterators.next = function () { var step = next.call(this); step.value *= 2; return step; };
var doubled = [first([1, 2]), copy([1, 2]), sum([1, 2])];
iterators.next = next;
show(closed, doubled);
all(Object.assign([1, 2], { *[Symbol.iterator]() { yield 7; } }));
Array.prototype[1] = 5;
all([1, , 3]);
delete Array.prototype[1];
for (var item of [1, 2]) { iterators.return = function () { show(this.next()); return {}; }; break; }
delete iterators.return;
var growing = [1];
for (item of growing) if (item < 4) growing.push(item + 1);
show(growing);

var log = [];
var counter = () => ({ n: 0, [Symbol.iterator]() { return this; }, next() { return { value: this.n++ }; }, return() { log.push('closed'); return {}; } });
outer: for (var x of [1, 2]) for (var y of counter()) try { continue outer; } finally { log.push('finally'); }
log.push(thrown(() => { var [{ missing: [z] }] = counter(); }), (() => { for (var v of counter()) return v; })());
show(log);

var pick = ({ a, ['b']: b = 2, ...others }) => [a, b, others];
for (i = 0; i < 30; i++) pick({ a: 1, c: 3 });
show(pick({ c: 3, a: 1, get d() { return 4; } }), pick('xy'), thrown(() => pick(null)), { z: 0, ...{ y: 1, z: 2 }, ...null });
(function (a, b, o) {
  [a, b] = [b, a];
  ({ o, n: o.self } = o);
  show(a, b, o);
})(1, 2, { o: {}, n: 3 });
var closures = [];
for (let [k, v = k] of [[1], [2, 3]]) closures.push(() => k + v);
try { throw { code: 7 }; } catch ({ code }) { show(code, closures.map(f => f())); }
