// Runs of accesses to objects of many shapes, compiled by `--jit=stress`, meet changes.
const parent = {}, crowd = [];
for (let n = 0; n < 40; n++) {
  const made = Object.create(parent), keys = ['a', 'b', 'c', 'x' + n];
  for (let at = 0; at < 4; at++) made[keys[(at + n) % 4]] = n + at;
  if (n % 3) made.optional = 1;
  crowd.push(made);
}
const read = o => o.a + o.b * 2 + o.c * 3 + (o.optional ?? 100) + ('optional' in o ? 1000 : 0);
const write = (o, n) => { o.a = n; o.b = o.a + 1; o.c = o.b + 1; return o.c; };
function heat(f) { let sum = 0; for (let i = 0; i < 1200; i++) sum += f(crowd[i % 40], i); return sum; }

show(heat(read), heat(write));
parent.optional = 7;
show(heat(read));
Object.defineProperty(parent, 'optional', { get() { return this.a; } });
show(heat(read));
delete parent.optional;
show(heat(read));
Object.freeze(crowd[1]);
Object.defineProperty(crowd[2], 'b', { get: () => -1, set() {} });
delete crowd[3].c;
show(heat(write), heat(read), read(new Proxy({}, { get: () => 1, has: () => true })), read([]), read(read));

// The object gains the key between two reads of one run.
const gain = o => { const before = o.extra, a = o.a, b = o.b; if (a < 0) o.extra = 5; return (before ?? a + b) + (o.extra ?? 0); };
heat(gain);
crowd[4].a = -1;
show(gain(crowd[4]), gain(crowd[4]));

// A method of one class among many is replaced.
const classes = crowd.map((_, n) => eval(`(class { value() { return ${n}; } })`)), things = classes.map(C => new C());
const call = (_, i) => things[i % 40].value();
show(heat(call));
classes[5].prototype.value = () => 1e6;
show(heat(call));
