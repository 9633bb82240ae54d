// Merges three layers of nested options, each with some of the keys. An operation is one whole merge.
kernel("config-merge", 1000, (n) => {
  const defaults = {
    mode: "development", cache: true, retries: 3,
    server: { host: "example", port: 80, timeout: 30, tls: { enabled: false, version: 2 } },
    output: { path: "dist", minify: false, maps: true, chunks: 4 },
    log: { level: 1, color: true, targets: ["console"] },
  };
  const isPlain = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  function layer(model) {
    const entries = Object.entries(model).filter(() => rand(2));
    if (rand(6) === 0) entries.push([pick(["debug", "plugins", "alias", "env"]), 1]);
    if (rand(2)) entries.reverse();
    const vary = (value) => (isPlain(value) ? layer(value) : typeof value === "number" ? rand(100) : value);
    return Object.fromEntries(entries.map(([key, value]) => [key, vary(value)]));
  }
  function merge(base, over) {
    const merged = { ...base };
    for (const key of Object.keys(over)) {
      const value = over[key];
      merged[key] = isPlain(value) && isPlain(merged[key]) ? merge(merged[key], value) : value;
    }
    return merged;
  }
  const stacks = times(n, () => times(3, () => layer(defaults)));
  return () => stacks.reduce((sum, layers) => {
    const { server, output, retries, debug = 0 } = layers.reduce(merge, defaults);
    return mix(sum, server.port + server.tls.version + output.chunks + retries + debug);
  }, 0);
});
