const N = 40000;
// Changes at both ends of an array, against a plain object with a moving range of keys.
let seed = 7;
const random = (n) => (seed = (seed * 16807) % 2147483647) % n;
const array = [], model = {};
let first = 1e6, end = 1e6, wrong = 0;
const check = (found, expected) => { if (found !== expected) wrong++; };
for (let step = 0; step < N; step++) {
  // It grows and drains in turns.
  const grows = random(8) < (step % (N / 2) < N / 4 ? 6 : 1), item = { step };
  if (grows && random(2)) check(array.push(model[end++] = item), end - first);
  else if (grows) check(array.unshift(model[--first] = item), end - first);
  else if (first === end) check(array.shift(), undefined);
  else if (random(4)) check(array.shift(), model[first++]);
  else check(array.pop(), model[--end]);
  if (end - first > 4 && random(16) === 0) {
    const removed = random(4), added = Array.from({ length: random(4) }, () => ({ step }));
    array.splice(0, removed, ...added).forEach((value) => check(value, model[first++]));
    added.reverse().forEach((value) => { model[--first] = value; });
  }
  check(array.length, end - first);
  check(array[end - first], undefined);
  if (first < end) {
    const at = random(end - first);
    check(array[at], model[first + at]);
    array[at] = model[first + at] = { step };
  }
}
show(wrong);

// Holes move with the rest, and what was dropped does not come back.
const holey = Array.from({ length: 24 }, (_, i) => i);
delete holey[1];
show(holey.shift(), 0 in holey, holey.shift(), holey.unshift('a'), holey.slice(0, 3), Math.max(...holey.slice(1)));
holey.length = 2;
holey.length = 4;
show(holey);

// A callback that takes from the array which is being read.
const eaten = Array.from({ length: 40 }, (_, i) => i);
show(eaten.map((value) => value + eaten.shift()).filter(() => true), Reflect.apply(Math.min, null, eaten));
show(Object.freeze(eaten)[0], thrown(() => eaten.shift()), eaten.length);
