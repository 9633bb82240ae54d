// Works out loan schedules with decimal.js. Run after decimal.js (npm decimal.js 10.6.0).
function work() {
  const lines = [];
  for (let loan = 0; loan < 20; loan++) {
    const rate = new Decimal("2.75").plus(loan / 8).div(1200), months = 24 + loan * 3;
    let balance = new Decimal(`${10000 + loan * 1357}.50`);
    const payment = balance.times(rate).div(Decimal.sub(1, rate.plus(1).pow(-months))).toDecimalPlaces(2, Decimal.ROUND_UP);
    while (balance.gt(0)) {
      const interest = balance.times(rate).toDecimalPlaces(2, Decimal.ROUND_HALF_EVEN);
      balance = Decimal.max(0, balance.plus(interest).minus(payment));
      lines.push(interest.toFixed(2) + " " + balance.toFixed(2));
    }
    lines.push(rate.plus(1).ln().toString(), payment.sqrt().toString());
  }
  return lines.join("\n");
}
