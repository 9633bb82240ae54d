// Closures, bound functions and exceptions.
feature("closures", 1000, (n) => {
  const counter = (count) => ({ add: (step) => (count += step), read: () => count });
  const compose = (f, g) => (x) => g(f(x));
  const order = times(n, () => rand(n));
  return () => {
    const counters = order.map(counter);
    let sum = 0;
    for (let i = 0; i < n; i++) sum = mix(sum, compose(counters[order[i]].add, (x) => x + i)(1));
    return sum;
  };
});

feature("bind-call-apply", 1000, (n) => {
  function scale(a, b) { return this.factor * a + b; }
  const all = times(n, () => ({ factor: rand(9) }));
  return () => all.reduce(
    (sum, each, i) => mix(sum, scale.bind(each, 2)(i) + scale.call(each, 1, 2) + scale.apply(each, [i, 3])), 0);
});

feature("exceptions", 300, (n) => {
  class ValidationError extends Error {
    constructor(field) { super(`${field} is not valid`); this.field = field; }
  }
  function check(kind, depth) {
    if (depth > 0) return check(kind, depth - 1) + 1;
    if (kind === 0) throw new ValidationError("age");
    if (kind === 1) throw new RangeError("too large");
    return kind === 2 ? null.field : 0;
  }
  const order = times(n, () => rand(4));
  return () => order.reduce((sum, kind) => {
    try {
      return mix(sum, check(kind, 4));
    } catch (error) {
      return mix(sum, error instanceof ValidationError ? error.message.length : error.name.length);
    }
  }, 0);
});

feature("throw-finally", 1000, (n) => {
  const STOP = { reason: 7 }, order = times(n, () => rand(3));
  let open = 0;
  function guarded(kind) {
    try {
      if (kind === 0) throw STOP;
      return kind;
    } finally {
      open++;
    }
  }
  return () => order.reduce((sum, kind) => {
    try { return mix(sum, guarded(kind)); } catch (stop) { return mix(sum, stop.reason); }
  }, 0) + open;
});
