// Evaluates trees of expression objects, of 12 classes, over rows of several tables. An operation is a row.
kernel("query-plan", 10000, (n) => {
  class Column { constructor(name) { this.name = name; } evaluate(row) { return row[this.name] ?? 0; } }
  class Constant { constructor(value) { this.value = value; } evaluate() { return this.value; } }
  class Exists extends Column { evaluate(row) { return this.name in row ? 1 : 0; } }
  class Binary { constructor(left, right) { this.left = left; this.right = right; } }
  class Add extends Binary { evaluate(row) { return this.left.evaluate(row) + this.right.evaluate(row); } }
  class Less extends Binary { evaluate(row) { return this.left.evaluate(row) < this.right.evaluate(row) ? 1 : 0; } }
  class And extends Binary { evaluate(row) { return this.left.evaluate(row) && this.right.evaluate(row); } }
  class Or extends Binary { evaluate(row) { return this.left.evaluate(row) || this.right.evaluate(row); } }
  class Greatest extends Binary { evaluate(row) { return Math.max(this.left.evaluate(row), this.right.evaluate(row)); } }
  class Unary { constructor(operand) { this.operand = operand; } }
  class Not extends Unary { evaluate(row) { return this.operand.evaluate(row) ? 0 : 1; } }
  class Half extends Unary { evaluate(row) { return this.operand.evaluate(row) >> 1; } }
  class Between extends Unary {
    low = rand(50);
    high = 50 + rand(50);
    evaluate(row) { const value = this.operand.evaluate(row); return value >= this.low && value <= this.high ? 1 : 0; }
  }
  class Case {
    constructor(test, then, otherwise) { Object.assign(this, { test, then, otherwise }); }
    evaluate(row) { return (this.test.evaluate(row) ? this.then : this.otherwise).evaluate(row); }
  }
  const columns = ["id", "price", "count", "weight", "rank", "year", "stock", "votes"];
  function expression(depth) {
    if (depth === 0) return rand(4) ? new (pick([Column, Column, Exists]))(pick(columns)) : new Constant(rand(100));
    const Class = pick([Add, Less, And, Or, Greatest, Not, Half, Between, Case]);
    return new Class(expression(depth - 1), expression(depth - 1), expression(0));
  }
  const tables = times(16, () => columns.filter(() => rand(3))), queries = times(50, () => expression(3));
  const work = times(n, () => ({
    query: pick(queries), row: Object.fromEntries(pick(tables).map((name) => [name, rand(100)])),
  }));
  return () => work.reduce((sum, { query, row }) => mix(sum, query.evaluate(row)), 0);
});
