// Following a promise skips its `then` and its species, until a script replaces them.
async function follow() {
  let sum = 0;
  for (let i = 0; i < 50; i++) sum += await new Promise((resolve) => resolve(Promise.resolve(i)));
  return sum;
}
(async () => {
  show(await follow());
  let calls = 0;
  const then = Promise.prototype.then;
  Promise.prototype.then = function (...handlers) { calls++; return then.apply(this, handlers); };
  show(await follow(), calls);
  Promise.prototype.then = then;
  Object.defineProperty(Promise, Symbol.species, { get() { calls++; return Promise; } });
  show(await follow(), calls);
})();
