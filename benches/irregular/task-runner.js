// Runs a build's graph of tasks, each with optional hooks and an environment that inherits its parent's. An operation is a task.
kernel("task-runner", 6000, (n) => {
  const variables = ["optimize", "debug", "jobs", "target", "warnings", "sanitize", "strip"];
  const tools = [
    { run: (task, env) => ({ size: task.sources.length * (env.optimize ? 30 : 50), ...(env.debug && { symbols: 20 }) }) },
    { cacheable: true, run: (task, env, inputs) => ({ size: inputs.length * 10 + (env.target ?? 0), archive: true }) },
    { prepare(env) { env.strip ??= 1; }, run: (task, env) => ({ executable: true, size: env.strip ? 80 : 120 }) },
    { run: (task, env) => (env.sanitize > 1 ? { failed: true, log: "leak" } : { passed: task.sources.length }) },
    { name: "lint", run: (task, env) => ({ warnings: env.warnings ?? 0 }), finish(result) { result.checked = true; } },
    { run: (task) => ({ files: task.sources, size: 5 }), cacheable: true, finish(result) { result.size++; } },
  ];
  let count = 0;
  function task(depth) {
    const made = { id: count++, tool: pick(tools), sources: times(1 + rand(3), word) };
    if (rand(3) === 0) made.env = Object.fromEntries(times(1 + rand(2), () => [pick(variables), rand(3)]));
    if (depth > 0 && rand(5)) made.needs = times(1 + rand(3), () => task(depth - 1));
    if (rand(8) === 0) made.onlyIf = pick(variables);
    if (rand(4) === 0) made.allowFailure = true;
    return made;
  }
  const goals = [];
  while (count < n) goals.push(task(5));

  function execute(task, outer, stats) {
    const { tool } = task, env = task.env || tool.prepare ? Object.assign(Object.create(outer), task.env) : outer;
    tool.prepare?.(env);
    const inputs = task.needs?.map((need) => execute(need, env, stats)) ?? [];
    if (task.onlyIf && !env[task.onlyIf]) return { skipped: true };
    if (inputs.some((input) => input.failed && !input.tolerated)) return { blocked: true, failed: true };
    const result = tool.run(task, env, inputs.filter((input) => !input.skipped));
    tool.finish?.(result);
    if (result.failed && task.allowFailure) result.tolerated = true;
    if (tool.cacheable) stats.cached++;
    stats.bytes += (result.size ?? 0) + (result.symbols ?? 0);
    stats.warnings += result.warnings ?? 0;
    return result;
  }
  return () => {
    const stats = { cached: 0, bytes: 0, warnings: 0 }, defaults = { optimize: 1, jobs: 4, debug: 0 };
    const failures = goals.filter((goal) => execute(goal, defaults, stats).failed).length;
    return mix(hash(JSON.stringify(stats)), failures);
  };
});
