const N = 60000;
// Whatever an object holds is moved to others at random, among enough live cells that marking takes many slices.
// So the only way to a cell, key, shape or prototype often comes to lie in an object that is marked already.
let seed = 1;
const random = (n) => (seed = (seed * 16807) % 2147483647) % n;
const boxes = Array.from({ length: N / 20 }, (_, id) => ({ id, item: null }));
const ballast = Array.from({ length: N }, (_, id) => [id, { id }]);
const map = Object.fromEntries(Array.from({ length: 80 }, (_, i) => ['first' + i, i]));
const weak = new WeakMap(), queue = Array.from({ length: 40 }, (_, id) => ({ id }));
class Base { who() { return -1; } }

// Each makes something for a number, and gives a function that reads the number back.
const makers = [
  (n) => { const item = { inner: { n } }; return () => item.inner.n; },
  (n) => { const item = { ['key' + n]: n }; return () => Object.values(item)[0]; },
  (n) => { const item = Object.create({ n }); return () => item.n; },
  (n) => { const item = new (class extends Base { who() { return n; } })(); return () => item.who(); },
  (n) => { const key = {}; weak.set(key, { n }); return () => weak.get(key).n; },
  (n) => { const key = Symbol(String(n)), item = { [key]: 1 }; return () => +Reflect.ownKeys(item)[0].description; },
];
let wrong = 0;
for (let n = 0; n < N; n++) {
  const a = boxes[random(boxes.length)], b = boxes[random(boxes.length)];
  [a.item, b.item] = [b.item, a.item];
  if (a.item && a.item.read() !== a.item.n) wrong++;
  b.item = { n, read: makers[random(makers.length)](n) };

  // Only the shape changes: no cell is stored.
  const old = ballast[random(N)][1];
  if (random(2)) old['rare' + random(N / 4)] = 1; else if ('extra' in old) delete old.extra; else old.extra = n;
  if (random(8) === 0) Object.setPrototypeOf(random(2) ? old : map, { born: n });
  map['key' + n] = n;
  delete map['key' + (n - 500)];

  queue.push({ id: n + 40 });
  if (queue.shift().id !== n) wrong++;
}
for (const [id, old] of ballast) {
  if (old.id !== id || !Object.keys(old).every((key) => /^(id|extra|rare\d+)$/.test(key))) wrong++;
  if (!(old.born === undefined || old.born < N)) wrong++;
}
show(wrong, Object.keys(map).length, Object.keys(map).every((key) => key.endsWith(map[key])), map.born < N);
