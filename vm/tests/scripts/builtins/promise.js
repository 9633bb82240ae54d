// Everything is logged in the order in which the jobs run.
const log = (label) => (value) => show(label, value instanceof Error ? value.name : value);
const watch = (label, promise) => promise.then(log(label), log(label + ' rejected'));

let settle;
const later = new Promise((resolve) => { settle = resolve; });
['first', 'second', 'third'].forEach((label) => watch(label, later));
settle(1);
settle(2);

watch('follows', new Promise((resolve) => resolve(Promise.resolve('inner'))));
watch('thenable', Promise.resolve({ then(resolve) { resolve('kept'); throw new Error(); } }));
watch('getter', Promise.resolve({ get then() { throw new RangeError(); } }));
watch('executor', new Promise(() => { throw new SyntaxError(); }));
const cycle = Promise.resolve().then(() => cycle);
watch('cycle', cycle);
watch('finally', Promise.resolve(3).finally(() => 4));
watch('finally', Promise.reject(5).finally(() => 6));
watch('finally', Promise.resolve(7).finally(() => Promise.reject(8)));

watch('all', Promise.all([later, 2, Promise.resolve(3)]));
watch('all', Promise.all([later, Promise.reject('no')]));
watch('all', Promise.all(5));
watch('allSettled', Promise.allSettled([later, Promise.reject('no')]));
watch('race', Promise.race([new Promise(() => {}), 'quick']));
watch('any', Promise.any([Promise.reject(1), 'yes']));
Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => show(error.name, error.errors));
const { promise, reject } = Promise.withResolvers();
watch('withResolvers', promise);
reject('why');

class Counted extends Promise {
  constructor(executor) { super(executor); Counted.made = (Counted.made || 0) + 1; }
}
show(Counted.resolve(1).then().finally() instanceof Counted, Counted.made);
show(thrown(() => Promise()), thrown(() => new Promise()), thrown(() => Promise.prototype.then.call({})));
