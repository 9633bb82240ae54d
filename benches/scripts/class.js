class StoreNUMBER {
  constructor({ limit = NUMBER, name = "store NUMBER" }) { this.limit = limit; this.name = name; this.rows = []; }
  add(value) {
    if (this.rows.length > this.limit) throw new RangeError(`${this.name} is full`);
    this.rows.push({ value, keyNUMBER: true });
    return this;
  }
  get total() { return this.rows.reduce((sum, row) => sum + row.value, 0); }
}
