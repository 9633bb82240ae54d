// A linter's walk over syntax trees of 20 node types, some with optional members. An operation is a node.
kernel("ast-visitor", 30000, (n) => {
  let count = 0;
  function node(type, fields) {
    const made = { type, start: count++, ...fields };
    if (rand(8) === 0) made.comments = [word()];
    return made;
  }
  const some = (make, depth) => times(1 + rand(3), () => make(depth - 1));
  const name = () => node("Identifier", { name: word() });
  const expression = (d) => pick(d <= 0 ? [name, () => node("Literal", { value: rand(9) }), () => node("This")] : [
    () => node("Binary", { operator: pick(["+", "==", "<"]), left: expression(d - 1), right: expression(d - 2) }),
    () => node("Unary", { operator: "!", argument: expression(d - 1) }),
    () => node("Call", { callee: expression(d - 2), arguments: some(expression, d - 1) }),
    () => node("Member", { object: expression(d - 1), property: name(), computed: false }),
    () => node("Conditional", { test: name(), consequent: expression(d - 1), alternate: expression(d - 2) }),
    () => node("Array", { elements: some(expression, d - 1) }),
    () => node("Assignment", { left: name(), right: expression(d - 1) }),
    () => node("Arrow", { params: some(name, 0), body: statement(d - 1) }),
  ])();
  const statement = (d) => pick([
    () => node("Expression", { expression: expression(d) }),
    () => node("Return", rand(3) ? { argument: expression(d - 1) } : {}),
    () => node("Variable", { kind: pick(["let", "var"]), id: name(), init: expression(d - 1) }),
    () => node("Throw", { argument: expression(d - 2) }),
    () => node("Break"),
    ...(d <= 0 ? [] : [
      () => node("If", { test: expression(d - 1), consequent: statement(d - 1), alternate: rand(2) ? statement(d - 1) : null }),
      () => node("While", { test: expression(d - 2), body: statement(d - 1) }),
      () => node("Block", { body: some(statement, d) }),
      () => node("Function", { id: name(), params: some(name, 0), body: some(statement, d) }),
    ]),
  ])();
  const program = [];
  while (count < n) program.push(statement(6));

  const children = {
    Binary: ["left", "right"], Unary: ["argument"], Call: ["callee", "arguments"], Member: ["object", "property"],
    Conditional: ["test", "consequent", "alternate"], Array: ["elements"], Assignment: ["left", "right"],
    Arrow: ["params", "body"], Expression: ["expression"], Return: ["argument"], Variable: ["id", "init"],
    Throw: ["argument"], If: ["test", "consequent", "alternate"], While: ["test", "body"], Block: ["body"],
    Function: ["id", "params", "body"],
  };
  const rules = {
    Identifier(node, parent, report) { if (node.name.length < 4 && parent.type !== "Member") report.short++; },
    Binary(node, parent, report) { if (node.operator === "==") report.loose++; },
    Variable(node, parent, report) { if (node.kind === "var") report.old++; },
    If(node, parent, report) { if (node.consequent.type !== "Block") report.bare++; },
  };
  function visit(node, parent, report) {
    rules[node.type]?.(node, parent, report);
    if (node.comments) report.comments += node.comments.length;
    report.sum = mix(report.sum, node.start);
    for (const key of children[node.type] ?? []) {
      const child = node[key];
      if (Array.isArray(child)) for (const each of child) visit(each, node, report);
      else if (child) visit(child, node, report);
    }
  }
  return () => {
    const report = { short: 0, loose: 0, old: 0, bare: 0, comments: 0, sum: 0 };
    for (const root of program) visit(root, root, report);
    return Object.values(report).reduce(mix);
  };
});
