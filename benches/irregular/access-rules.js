// Decides who may do what, by roles that inherit grants and by conditions on the resource. An operation is a request.
kernel("access-rules", 10000, (n) => {
  const actions = ["read", "comment", "edit", "share", "archive", "remove", "export", "approve"];
  const attributes = {
    team: () => rand(6), locked: () => rand(4) === 0, level: () => rand(5), region: () => pick(["eu", "us", "asia"]),
    draft: () => rand(2) === 0, project: () => rand(10),
  };
  const someAttributes = (odds) => Object.fromEntries(
    Object.entries(attributes).filter(() => rand(odds) === 0).map(([key, make]) => [key, make()]),
  );
  function grant() {
    const made = { effect: rand(6) ? "allow" : "deny" };
    if (rand(3) === 0) made.ownerOnly = true;
    if (rand(2)) made.when = someAttributes(4);
    if (rand(4) === 0) made.expires = rand(1000);
    return made;
  }
  const roles = [{ read: grant() }];
  while (roles.length < 30) {
    const role = Object.create(pick(roles));
    times(1 + rand(3), () => (role[pick(actions)] = grant()));
    roles.push(role);
  }
  const users = times(200, (id) => ({
    id, roles: times(1 + rand(3), () => pick(roles)), ...(rand(20) ? {} : { admin: true }), ...(rand(10) ? {} : { suspended: true }),
  }));
  const resources = times(500, (id) => ({ id, ...someAttributes(2), owner: rand(200) }));
  function applies({ ownerOnly, when, expires = Infinity }, { user, resource, time }) {
    if (time > expires || (ownerOnly && resource.owner !== user.id)) return false;
    return !when || Object.keys(when).every((key) => resource[key] === when[key]);
  }
  function decide(request) {
    if (request.user.suspended) return { allowed: false, reason: "suspended" };
    if (request.user.admin) return { allowed: true };
    let decision = { allowed: false, reason: "no grant" };
    for (const role of request.user.roles) {
      const rule = role[request.action];
      if (!rule || !applies(rule, request)) continue;
      if (rule.effect === "deny") return { allowed: false, rule, reason: "denied" };
      decision = { allowed: true, rule };
    }
    return decision;
  }
  const requests = times(n, () => ({ user: pick(users), action: pick(actions), resource: pick(resources), time: rand(1000) }));
  return () => requests.map(decide).reduce((sum, { allowed, reason }) => mix(sum, allowed ? 1 : reason.length), 0);
});
