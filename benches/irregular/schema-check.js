// Validates documents of 40 kinds against schemas whose rules have optional keywords. An operation is a document.
kernel("schema-check", 4000, (n) => {
  const names = times(60, word);
  function schema(depth) {
    const type = depth === 2 ? "object" : pick(["string", "number", "boolean", ...(depth ? ["object", "array"] : [])]);
    const rule = rand(3) ? { type } : { description: "text", type };
    if (type === "object") rule.properties = Object.fromEntries(times(3 + rand(4), () => [pick(names), schema(depth - 1)]));
    if (type === "array") rule.items = schema(depth - 1);
    if (type === "number" && rand(2)) rule.minimum = rand(10);
    if (type === "number" && rand(2)) rule.maximum = 90 + rand(10);
    if (type === "string" && rand(2)) rule.maxLength = 8;
    if (rand(2)) rule.required = true;
    if (rand(6) === 0) rule.nullable = true;
    return rule;
  }
  function sample(rule) {
    if (rand(40) === 0) return null;
    if (rule.items) return times(rand(4), () => sample(rule.items));
    if (!rule.properties) return { string: word(), number: rand(100), boolean: true }[rule.type];
    const present = Object.entries(rule.properties).filter(([, member]) => rand(member.required ? 30 : 2));
    return Object.fromEntries(present.map(([key, member]) => [key, sample(member)]));
  }
  function validate(value, rule, key, errors) {
    if (value === undefined || value === null) {
      if (value === null ? !rule.nullable : rule.required) errors.push({ key, missing: true });
      return;
    }
    switch (rule.type) {
      case "object":
        for (const name in rule.properties) validate(value[name], rule.properties[name], name, errors);
        break;
      case "array":
        value.forEach((item) => validate(item, rule.items, key, errors));
        break;
      default:
        if (typeof value !== rule.type) errors.push({ key, expected: rule.type });
        if (rule.minimum !== undefined && value < rule.minimum) errors.push({ key, limit: rule.minimum });
        if (rule.maximum !== undefined && value > rule.maximum) errors.push({ key, limit: rule.maximum });
        if (rule.maxLength && value.length > rule.maxLength) errors.push({ key, limit: rule.maxLength });
    }
  }
  const schemas = times(40, () => schema(2));
  const documents = times(n, () => pick(schemas)).map((rule) => ({ rule, body: sample(rule) }));
  return () => {
    const errors = [];
    for (const { rule, body } of documents) validate(body, rule, "", errors);
    return errors.reduce((sum, error) => mix(sum, error.key.length + (error.limit ?? 0)), 0);
  };
});
