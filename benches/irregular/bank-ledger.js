// Posts transactions of 8 kinds, written as ES5 classes, to accounts in several currencies. An operation is a transaction.
kernel("bank-ledger", 15000, function (n) {
  function Transaction(data) { for (var key in data) this[key] = data[key]; }
  Transaction.prototype.currency = "EUR";
  Transaction.prototype.fee = function () { return this.express ? 5 : 0; };
  Transaction.prototype.post = function (books) { books[this.account].add(this.currency, this.change() - this.fee()); };
  Transaction.prototype.change = function () { return this.amount; };
  function extend(Parent, members) {
    function Child() { Parent.apply(this, arguments); }
    Child.prototype = Object.create(Parent.prototype, { constructor: { value: Child } });
    Object.keys(members).forEach(function (name) { Child.prototype[name] = members[name]; });
    return Child;
  }
  var Deposit = extend(Transaction, { category: "income" });
  var Payment = extend(Transaction, { category: "spending", change: function () { return -this.amount; } });
  var Card = extend(Payment, { fee: function () { return this.abroad ? Math.ceil(this.amount / 50) : 0; } });
  var Cash = extend(Payment, { category: "cash", fee: function () { return Payment.prototype.fee.call(this) + 2; } });
  var Refund = extend(Deposit, { change: function () { return this.partial ? this.amount >> 1 : this.amount; } });
  var Interest = extend(Deposit, { change: function () { return Math.round(this.amount * (this.rate || 0.02)); } });
  var Transfer = extend(Payment, {
    post: function (books) { Payment.prototype.post.call(this, books); books[this.to].add(this.currency, this.amount); },
  });
  var Standing = extend(Transfer, { category: "regular", fee: function () { return 0; } });

  function Account() { this.balances = {}; this.entries = 0; }
  Account.prototype.add = function (currency, amount) {
    this.balances[currency] = (this.balances[currency] || 0) + amount;
    this.entries++;
    if (this.balances[currency] < -1000) this.overdrawn = true;
  };
  var journal = times(n, function () {
    var Kind = pick([Deposit, Payment, Card, Card, Cash, Refund, Interest, Transfer, Standing]);
    var data = rand(2) ? { account: rand(300), amount: rand(500) } : { amount: rand(500), memo: word(), account: rand(300) };
    if (Kind === Transfer || Kind === Standing) data.to = rand(300);
    if (rand(3) === 0) data.currency = pick(["USD", "GBP", "JPY", "CHF"]);
    if (rand(3) === 0) data[pick(["express", "abroad", "partial"])] = true;
    if (Kind === Interest && rand(2)) data.rate = rand(8) / 100;
    return new Kind(data);
  });
  return function () {
    var books = times(300, function () { return new Account(); }), totals = {};
    for (var i = 0; i < journal.length; i++) {
      journal[i].post(books);
      totals[journal[i].category] = (totals[journal[i].category] || 0) + journal[i].amount;
    }
    return books.reduce(function (sum, account) {
      return mix(sum, (account.balances.EUR || 0) + (account.overdrawn ? account.entries : 0));
    }, hash(JSON.stringify(totals)));
  };
});
