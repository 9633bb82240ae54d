// Proxy and Reflect.
feature("proxy-traps", 1000, (n) => {
  let reads = 0;
  const handler = {
    get(target, key, receiver) { reads++; return Reflect.get(target, key, receiver); },
    set(target, key, value, receiver) { return Reflect.set(target, key, value, receiver); },
    has: (target, key) => key in target,
  };
  const states = times(n >> 2, () => new Proxy({ count: 0, step: rand(9) }, handler));
  const order = times(n, () => pick(states));
  return () => order.reduce((sum, state) => mix(sum, "step" in state && (state.count += state.step)), 0) + reads;
});

feature("proxy-keys", 300, (n) => {
  const all = times(n, (id) => ({ id, name: "name", [pick(["a", "b", "c"])]: 1 }));
  const handler = { ownKeys: (target) => Reflect.ownKeys(target).filter((key) => key !== "name") };
  return () => all.reduce((sum, each) => mix(sum, Object.keys(new Proxy(each, handler)).length), 0);
});
