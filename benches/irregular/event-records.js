// Normalises and sums up analytics events, parsed from JSON, whose fields are optional and in any order.
kernel("event-records", 20000, (n) => {
  const optional = {
    user: () => (rand(2) ? { id: rand(500), plan: pick(["free", "pro"]) } : { id: rand(500) }),
    duration: () => rand(3000), referrer: word, value: () => rand(100), retries: () => rand(3),
    error: () => ({ code: 400 + rand(100) }), country: () => pick(["de", "fr", "jp", "us"]),
  };
  const events = JSON.parse(JSON.stringify(times(n, (time) => {
    const fields = [["kind", pick(["view", "click", "buy", "leave"])], ["time", time]];
    for (const [key, make] of Object.entries(optional)) if (rand(2)) fields.push([key, make()]);
    return Object.fromEntries(rand(3) ? fields : fields.reverse());
  })));
  function normalise(event) {
    const row = { kind: event.kind, country: event.country ?? "unknown" };
    if (event.user) row.paying = event.user.plan === "pro";
    if (event.duration !== undefined) row.slow = event.duration > 1000;
    if (event.error && !event.retries) row.failure = event.error.code;
    row.value = event.value || 0;
    return row;
  }
  return () => {
    const totals = {};
    for (const event of events) {
      const row = normalise(event);
      const total = (totals[row.country] ??= { view: 0, click: 0, buy: 0, leave: 0, value: 0, trouble: 0 });
      total[row.kind]++;
      if (row.paying) total.value += row.value;
      if (row.slow || row.failure >= 450) total.trouble++;
    }
    return hash(JSON.stringify(totals));
  };
});
