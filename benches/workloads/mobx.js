// Changes observed objects, which are proxies, with MobX. Run after dist/mobx.umd.production.min.js (npm mobx 6.16.1).
function work() {
  const cart = mobx.observable({
    lines: [], notes: new Map(),
    get total() { return this.lines.reduce((sum, line) => sum + line.price * line.count, 0); },
  });
  const seen = [], stop = mobx.autorun(() => seen.push(cart.total + cart.notes.size));
  for (let i = 0; i < 200; i++) {
    mobx.runInAction(() => {
      if (i % 3) cart.lines.push({ price: i * 13 % 90, count: 1, detail: { sku: "s" + i } });
      else if (i) cart.lines[i * 7 % cart.lines.length].count++;
      if (i % 10 === 0) cart.notes.set("n" + i, { at: i });
    });
  }
  stop();
  return JSON.stringify([seen, mobx.toJS(cart.lines)]);
}
