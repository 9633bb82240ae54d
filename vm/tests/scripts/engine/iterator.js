// Counts from 1, and says when it is closed.
function numbers(name, last = Infinity) {
  let count = 0;
  return Iterator.from({
    next: () => ({ value: ++count, done: count > last }),
    return: () => (print('closed', name), {}),
  });
}

show(numbers('a').drop(1).filter(n => n % 2).map((n, i) => n * 10 + i).take(3).toArray());
show(numbers('b', 3).flatMap(n => numbers('inner', n)).reduce((sum, n) => sum + n), numbers('c').find(n => n > 2));
show(numbers('d', 5).chunks(2).toArray(), numbers('e', 4).windows(3).toArray(), numbers('f', 3).join('-'));
show([NaN].values().includes(NaN), [...Iterator.concat([1], numbers('g', 2))]);
show([...Iterator.zip([numbers('h'), numbers('i'), ['x']])]);
show([...Iterator.zipKeyed({ a: [1, 2], b: [3] }, { mode: 'longest', padding: { b: 0 } })]);
show(thrown(() => [...Iterator.zip([[1], numbers('j')], { mode: 'strict' })]));
show(thrown(() => numbers('k').map(() => null.x).next()), thrown(() => numbers('l').take(-1)));
const reentrant = numbers('m').map(() => reentrant.next());
show(thrown(() => reentrant.next()), reentrant.next());

// A helper sees a `next` that was replaced before it began, however warm the look-up is.
const doubled = () => [1, 2].values().map(n => n * 2).toArray();
for (let i = 0; i < 20; i++) doubled();
Object.getPrototypeOf([].values()).next = () => ({ done: true });
show(doubled());
