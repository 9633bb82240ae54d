// Times the scripts of features/ and irregular/, which run after this one:
//
//     hcjs harness.js features/spread.js
//     hcjs -e 'ONLY = "spread-object"' harness.js features/spread.js
//
// A case is `setup(n)`, which makes its data and returns a function that does n operations and gives a
// checksum, or a promise of one. Each size prints `name/size checksum ns-per-operation`.
var { feature, pauses, kernel, rand, pick, times, word, mix, hash } = (function () {
  "use strict";
  const log = typeof print === "function" ? print : console.log;
  let seed, queue = Promise.resolve();

  const rand = (n) => (seed = (seed * 16807) % 2147483647) % n | 0;
  const pick = (list) => list[rand(list.length)];
  const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
  const word = () => times(3 + rand(7), () => "etaoinshrdlucmfw"[rand(16)]).join("");
  const mix = (sum, n) => (((sum << 5) - sum) + n) & 0xffffff;
  function hash(text) {
    let sum = 0;
    for (let i = 0; i < text.length; i++) sum = mix(sum, text.charCodeAt(i));
    return sum;
  }

  // Calls `run` for at least `ms`, and gives the ms per call.
  async function repeat(run, ms) {
    const start = Date.now();
    let calls = 0, elapsed;
    do {
      const result = run();
      if (result instanceof Promise) await result;
      calls++;
    } while ((elapsed = Date.now() - start) < ms);
    return elapsed / calls;
  }

  // `time(run, n)` gives the figure, in ms.
  function define(name, sizes, setup, time) {
    if (typeof ONLY === "string" && ONLY !== name) return;
    for (const n of sizes) {
      queue = queue.then(async () => {
        seed = 12345;
        const run = setup(n), checksum = await run();
        log(`${name}/${n} ${checksum} ${((await time(run, n)) * 1e6).toFixed(2)}`);
      }).catch((error) => log(`error ${name}: ${error}`));
    }
  }

  const bestOf = (rounds, ms) => async (run, n) => {
    let best = Infinity;
    for (let round = 0; round < rounds; round++) best = Math.min(best, await repeat(run, ms));
    return best / n;
  };

  // The longest of 2,000 calls. The clock shows nothing below a millisecond.
  function longest(run) {
    let worst = 1;
    for (let call = 0, last = Date.now(); call < 2000; call++) {
      run();
      const now = Date.now();
      worst = Math.max(worst, now - last);
      last = now;
    }
    return worst;
  }

  const growing = (n) => [n, n * 10, n * 100];
  return {
    feature: (name, smallest, setup) => define(name, growing(smallest), setup, bestOf(2, 50)),
    pauses: (name, smallest, setup) => define(name, growing(smallest), setup, longest),
    kernel: (name, size, setup) => define(name, [size], setup, bestOf(5, 150)),
    rand, pick, times, word, mix, hash,
  };
})();
