// Plain objects: their layouts, and the functions of `Object`.
function order(id) {
  const order = { id };
  if (rand(2)) order.coupon = rand(50);
  if (rand(3)) order.shipping = { cost: rand(20) };
  if (rand(4) === 0) order.gift = true;
  if (rand(2)) order.note = "note";
  if (rand(5) === 0) order.tax = rand(9);
  order.total = rand(1000);
  return order;
}

feature("optional-fields", 1000, (n) => () => {
  let sum = 0;
  for (const each of times(n, order)) {
    sum = mix(sum, each.total - (each.coupon ?? 0) + (each.shipping?.cost ?? 5) + ("gift" in each ? 3 : 0));
  }
  return sum;
});

feature("forty-fields", 300, (n) => {
  const fields = times(40, (i) => "f" + i);
  const Row = new Function("v", fields.map((field, i) => `this.${field} = v + ${i};`).join(""));
  const literal = new Function("v", `return { ${fields.map((field) => field + ": v")} };`);
  const order = times(n, () => rand(n));
  return () => {
    const all = order.map((v) => (v & 1 ? new Row(v) : literal(v)));
    return order.reduce((sum, i) => mix(sum, all[i].f0 + all[i].f17 + all[i].f39++), 0);
  };
});

feature("double-fields", 1000, (n) => {
  const bodies = times(n, () => ({ x: rand(1000) / 7, y: rand(1000) / 7, vx: rand(9) / 3, vy: 0 }));
  const order = times(n, () => pick(bodies));
  return () => {
    let energy = 0;
    for (const body of order) {
      body.vy -= 0.098;
      body.x += body.vx * 0.01;
      body.y += body.vy * 0.01;
      if (body.y < 0) { body.y = -body.y; body.vy *= -0.9; }
      energy += Math.sqrt(body.vx * body.vx + body.vy * body.vy);
    }
    return Math.round(energy);
  };
});

feature("keys-come-and-go", 1000, (n) => {
  const keys = times(n >> 1, (i) => word() + i), order = times(n, () => pick(keys));
  return () => {
    const sessions = {};
    for (const key of order) {
      if (key in sessions) delete sessions[key];
      else sessions[key] = key.length;
    }
    return Object.keys(sessions).length;
  };
});

feature("integer-keys", 1000, (n) => {
  const ids = times(n >> 1, () => rand(1e7)), order = times(n, () => pick(ids));
  return () => {
    const counts = {};
    for (const id of order) counts[id] = (counts[id] || 0) + 1;
    return Object.values(counts).reduce(mix, 0);
  };
});

feature("object-entries", 300, (n) => {
  const all = times(n, order);
  return () => all.reduce((sum, each) => {
    const numbers = Object.fromEntries(Object.entries(each).filter(([, value]) => typeof value === "number"));
    return mix(sum, Object.keys(numbers).length + Object.values(each).length);
  }, 0);
});

feature("object-assign", 1000, (n) => {
  const all = times(n, order), base = { currency: "EUR", total: 0 };
  return () => all.reduce((sum, each) => mix(sum, Object.freeze(Object.assign({}, base, each)).total), 0);
});

feature("for-in", 1000, (n) => {
  const all = times(n, order);
  return () => {
    let sum = 0;
    for (const each of all) {
      for (const key in each) if (Object.prototype.hasOwnProperty.call(each, key)) sum = mix(sum, key.length);
    }
    return sum;
  };
});

feature("descriptors", 300, (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const object = Object.defineProperty({ id: i }, "twice", { get() { return this.id * 2; }, enumerable: true });
    Object.defineProperty(object, "hidden", { value: i, writable: true });
    sum = mix(sum, object.twice + Object.getOwnPropertyDescriptor(object, "hidden").value);
  }
  return sum;
});

feature("object-create", 300, (n) => () => {
  const root = { depth: 0, name: "root" };
  let sum = 0, scope = root;
  for (let i = 0; i < n; i++) {
    scope = Object.create(rand(4) ? scope : root);
    scope.depth++;
    sum = mix(sum, scope.depth + scope.name.length);
  }
  return sum;
});
