// Promises and async functions.
feature("async-await", 1000, (n) => {
  const load = async (id) => ({ id });
  async function handle(id) {
    const record = await load(id);
    return record.id + (await id);
  }
  return async () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum = mix(sum, await handle(i));
    return sum;
  };
});

feature("promise-chain", 1000, (n) => () => {
  let chain = Promise.resolve(0);
  for (let i = 0; i < n; i++) {
    if (rand(8)) chain = chain.then((sum) => mix(sum, i));
    else chain = chain.then((sum) => Promise.reject(sum)).catch((sum) => sum + 1);
  }
  return chain;
});

feature("promise-all", 1000, (n) => async () => {
  const waiting = [], all = Promise.all(times(n, () => new Promise((resolve) => waiting.push(resolve))));
  waiting.forEach((resolve, i) => resolve(i));
  return (await all).reduce(mix, 0);
});
