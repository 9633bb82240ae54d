// A monitor relabels scraped samples, groups them by some of their labels and raises alerts. An operation is a sample.
kernel("metric-labels", 2000, (n) => {
  const values = {
    method: ["GET", "POST", "PUT"], code: ["200", "404", "500"], route: times(6, word), device: ["sda", "sdb"], mode: ["idle", "user"],
    queue: times(4, word), pod: times(20, word), zone: ["east", "west"], canary: ["true"], tmp_shard: ["0", "1"], host: times(8, word),
  };
  const families = { requests: ["method", "code", "route"], disk: ["device"], cpu: ["mode"], backlog: ["queue"], errors: ["code"], up: [] };
  const samples = times(n, () => {
    const name = pick(Object.keys(families)), labels = {};
    for (const key of [...families[name], ...times(rand(4), () => pick(["pod", "zone", "canary", "tmp_shard", "host"]))]) labels[key] = pick(values[key]);
    return { name, labels, value: rand(1000) };
  });
  const steps = [
    { action: "drop", label: "canary", equals: "true" }, { action: "rename", from: "host", to: "instance" },
    { action: "strip", prefix: "tmp_" }, { action: "fill", defaults: { zone: "central", job: "shop" } },
    { action: "map", label: "code", to: "outcome", table: { 200: "ok", 404: "client", 500: "server" } },
  ];
  const actions = {
    drop: (labels, { label, equals }) => (labels[label] === equals ? null : labels),
    rename(labels, { from, to }) {
      const { [from]: value, ...rest } = labels;
      return value === undefined ? labels : { ...rest, [to]: value };
    },
    strip: (labels, { prefix }) => Object.fromEntries(Object.entries(labels).filter(([key]) => !key.startsWith(prefix))),
    fill: (labels, { defaults }) => ({ ...defaults, ...labels }),
    map: (labels, { label, to, table }) => (label in labels ? { ...labels, [to]: table[labels[label]] } : labels),
  };
  const alerts = {
    requests: { by: ["route", "outcome"], above: 5000 }, disk: { without: ["pod"], peak: 950 }, cpu: { by: ["zone", "mode"], above: 9000 },
    backlog: { without: ["pod", "instance"], above: 4000, peak: 990 }, errors: { by: ["outcome"], peak: 900 }, up: { by: ["instance"], below: 2000 },
  };
  return () => {
    const groups = {};
    for (const { name, labels: scraped, value } of samples) {
      const labels = steps.reduce((labels, step) => labels && actions[step.action](labels, step), scraped), alert = alerts[name];
      if (!labels) continue;
      const keys = alert.by ?? Object.keys(labels).filter((key) => !alert.without.includes(key)).sort();
      const group = (groups[`${name}{${keys.map((key) => labels[key] ?? "")}}`] ??= { alert, total: 0, max: 0 });
      group.total += value;
      group.max = Math.max(group.max, value);
    }
    return Object.values(groups).reduce((sum, { alert, total, max }) =>
      mix(sum, total > alert.above || total < alert.below || max > alert.peak ? total : 1), 0);
  };
});
