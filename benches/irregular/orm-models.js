// Loads rows into models of 15 tables, whose columns are accessors, edits them and saves what changed. An operation is a row.
kernel("orm-models", 4000, (n) => {
  class Model {
    constructor(row) { this.values = Object.assign({}, this.constructor.defaults, row); this.previous = {}; }
    static define(table, columns) {
      const Defined = class extends this { static table = table; static columns = columns; static defaults = {}; };
      for (const [name, column] of Object.entries(columns)) {
        if ("default" in column) Defined.defaults[name] = column.default;
        Object.defineProperty(Defined.prototype, name, {
          get() { return this.values[name]; },
          set(value) {
            if (column.readOnly || value === this.values[name]) return;
            if (!Object.hasOwn(this.previous, name)) this.previous[name] = this.values[name];
            this.values[name] = column.max ? Math.min(value, column.max) : value;
          },
        });
      }
      return Defined;
    }
    save() {
      const changed = Object.keys(this.previous), { table, columns } = this.constructor;
      if (changed.length === 0) return null;
      const set = { version: this.version + 1 };
      for (const name of changed) set[columns[name].field ?? name] = this[name];
      this.previous = {};
      return { table, where: { id: this.id }, set };
    }
  }
  const names = ["ownerId", "status", "quantity", "priority", "rating", "createdAt", "dueAt", "views", "parentId", "position"];
  const column = (name) => pick([{}, { default: 0 }, { max: 50 }, { field: name.toLowerCase(), default: 1 }, { readOnly: true }]);
  const models = times(15, () => Model.define(word(), {
    id: { readOnly: true }, version: { default: 1 },
    ...Object.fromEntries(times(4 + rand(4), () => pick(names)).map((name) => [name, column(name)])),
  }));
  const jobs = times(n, (id) => {
    const Table = pick(models), own = Object.keys(Table.columns).slice(2), row = { id }, form = {};
    for (const name of own) if (rand(5)) row[name] = rand(100);
    times(rand(3), () => (form[pick(own)] = rand(100)));
    return { Table, row, form };
  });
  return () => jobs.reduce((sum, { Table, row, form }) => {
    const record = Object.assign(new Table(row), form);
    if (record.views !== undefined) record.views++;
    if (record.status > 80 && record.priority) record.priority = 1;
    const update = record.save();
    return update ? Object.values(update.set).reduce(mix, sum + update.where.id) : sum;
  }, 0);
});
