// Generators and async functions run until `--jit=stress` has compiled what follows each suspension.
const TURNS = 1200;

// Registers of every form outlive a suspension, and change their types late.
{
  function* walk(n) {
    let sum = 0.5, last = { n: 0 }, flag = false;
    for (let i = 0; i < n; i++) {
      if (i % 3) sum += (yield i) ?? 1;
      (last = { n: last.n + 1 }), (flag = !flag);
    }
    return [sum, last.n, flag];
  }
  let total = 0;
  for (const i of walk(TURNS)) total += i;
  const walker = walk(TURNS);
  let result = walker.next();
  for (let i = 0; !result.done; i++) result = walker.next(i == 790 ? '!' : i < 790 ? 2 ** 22 : null);
  show(total, result.value);
}

// A hot generator is thrown into, closed, and entered while it runs.
{
  let closed = 0, self;
  function* guarded() {
    try {
      for (let i = 0; ; i++) try { if ((yield i) == 'again') self.next(); } catch (e) { yield e.name ?? e; }
    } finally { closed++; }
  }
  self = guarded();
  for (let i = 0; i < TURNS; i++) self.next();
  show(self.throw('thrown').value, self.next().value, self.next('again').value, self.return(7), closed);
  for (let i = 0; i < TURNS; i++) for (const n of guarded()) if (n == 2) break;
  show(closed);
}

// An async function computes between its awaits, and fails late.
{
  const twice = async n => (n == TURNS - 1 ? null.field : 2 * n);
  (async () => {
    let sum = 0;
    try {
      for (let i = 0; ; i++) for (let j = await twice(i); j % 8; j++) sum += j;
    } catch (e) { show(e.name, sum); }
  })();
}
