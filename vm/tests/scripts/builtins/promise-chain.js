const N = 200000;
// Long chains and wide fans take no native stack, and rejections that are handled later are forgotten.
let chain = Promise.resolve(0), nested = Promise.resolve('deep'), caught = 0;
for (let i = 0; i < N; i++) {
  chain = chain.then((n) => n + 1);
  nested = new Promise((resolve) => resolve(nested));
  Promise.reject(i).catch(() => caught++);
}
Promise.all([chain, nested]).then(([count, text]) => show(count === N, text, caught === N));
