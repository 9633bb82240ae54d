// Classes: private members, `super`, accessors, and classes made at run time.
feature("class-private", 1000, (n) => {
  class Account {
    #balance = 0;
    #entries = 0;
    static #fee = 1;
    #record(amount) { this.#entries++; this.#balance += amount; }
    deposit(amount) { this.#record(amount - Account.#fee); }
    get balance() { return this.#balance + this.#entries; }
    static is(object) { return #balance in object; }
  }
  const order = times(n, () => rand(n >> 2));
  return () => {
    const accounts = [];
    for (let i = 0; i < n >> 2; i++) accounts.push(new Account());
    let sum = 0;
    for (const i of order) {
      const account = accounts[i];
      if (Account.is(account)) account.deposit(i & 255);
      sum = mix(sum, account.balance);
    }
    return sum;
  };
});

feature("class-super", 1000, (n) => {
  class Widget {
    visible = true;
    constructor(id) { this.id = id; }
    width() { return this.id & 15; }
    get depth() { return 1; }
  }
  class Box extends Widget {
    padding = 2;
    width() { return super.width() + 2 * this.padding; }
    get depth() { return super.depth + 1; }
  }
  class Label extends Box {
    constructor(id, text = "label") { super(id); this.text = text; }
    width() { return super.width() + this.text.length; }
  }
  class Button extends Label {
    constructor(id) { super(id, "ok"); this.pressed = false; }
    width() { return super.width() + 1; }
  }
  const order = times(n, () => pick([Widget, Box, Label, Button]));
  return () => order.reduce((sum, Class, i) => {
    const widget = new Class(i);
    return mix(sum, widget.width() + widget.depth);
  }, 0);
});

feature("class-define", 100, (n) => {
  class Model { save() { return 1; } }
  const model = (table) => class extends Model {
    static table = table;
    dirty = false;
    save() { return super.save() + this.constructor.table; }
    get key() { return table; }
  };
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum = mix(sum, new (model(i))().save());
    return sum;
  };
});
