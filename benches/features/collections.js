// Map, Set and WeakMap.
feature("map-strings", 1000, (n) => {
  const keys = times(n >> 2, word), order = times(n, () => pick(keys));
  return () => {
    const counts = new Map();
    for (const key of order) counts.set(key, (counts.get(key) ?? 0) + 1);
    let sum = 0;
    for (const [key, count] of counts) sum = mix(sum, key.length * count);
    return sum;
  };
});

feature("map-lru", 1000, (n) => {
  const order = times(n, () => rand(n >> 2));
  return () => {
    const cache = new Map();
    let hits = 0;
    for (const key of order) {
      if (cache.delete(key)) hits++;
      cache.set(key, hits);
      if (cache.size > n >> 3) cache.delete(cache.keys().next().value);
    }
    return hits;
  };
});

feature("set-objects", 1000, (n) => {
  const nodes = times(n >> 1, (id) => ({ id })), order = times(n, () => pick(nodes));
  return () => {
    const seen = new Set();
    let sum = 0;
    for (const node of order) if (!seen.has(node)) seen.add(node);
    seen.forEach((node) => { sum = mix(sum, node.id); });
    return sum;
  };
});

feature("set-small", 300, (n) => {
  const rows = times(n, () => times(6, () => rand(8)));
  return () => rows.reduce((sum, row) => mix(sum, [...new Set(row)].length), 0);
});

feature("weak-map", 1000, (n) => () => {
  const extra = new WeakMap(), nodes = times(n, (id) => ({ id }));
  for (const node of nodes) extra.set(node, { depth: node.id & 7 });
  return nodes.reduce((sum) => mix(sum, extra.get(pick(nodes)).depth), 0);
});
