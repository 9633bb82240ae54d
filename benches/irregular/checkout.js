// Prices shopping carts: products of several departments, promotions, tax and shipping. An operation is a cart.
kernel("checkout", 2500, (n) => {
  const departments = {
    books: () => ({ author: word(), pages: rand(600), taxClass: "reduced" }),
    clothes: () => ({ size: pick(["S", "M", "L"]), color: word(), weight: 200 + rand(500) }),
    food: () => ({ weight: rand(2000), taxClass: "reduced", ...(rand(3) ? {} : { chilled: true }) }),
    software: () => ({ digital: true, seats: 1 + rand(5) }),
    furniture: () => ({ bulky: true, weight: 5000 + rand(9000), color: word() }),
    vouchers: () => ({ taxClass: "exempt", digital: true, noDiscount: true }),
  };
  const catalogue = times(400, (sku) => {
    const department = pick(Object.keys(departments)), product = { sku, department, ...departments[department](), price: 100 + rand(9000) };
    if (rand(4) === 0) product.salePrice = product.price - rand(90);
    if (rand(2)) product.brand = pick(["north", "south", "east"]);
    return product;
  });
  const promotions = [
    { department: "books", percent: 10 }, { brand: "north", off: 50 }, { minCount: 3, percent: 15 },
    { code: "SPRING", department: "clothes", percent: 20 }, { membersOnly: true, off: 25, minCount: 2 },
    { code: "SHIP", freeShipping: true }, { percent: 5, brand: "east", membersOnly: true },
  ];
  const rates = { standard: 0.2, reduced: 0.07, exempt: 0 };
  const matches = (offer, line, cart) => !line.noDiscount && line.count >= (offer.minCount ?? 1) &&
    (!offer.code || offer.code === cart.coupon) && (!offer.membersOnly || cart.customer?.member) &&
    (!offer.department || offer.department === line.department) && (!offer.brand || offer.brand === line.brand);
  function priceLine({ product, ...choices }, cart) {
    const line = { count: 1, ...product, ...choices };
    line.net = (line.salePrice ?? line.price) * line.count + (line.giftWrap ? 300 : 0);
    for (const offer of promotions.filter((offer) => matches(offer, line, cart))) {
      if (offer.freeShipping) line.shipsFree = true;
      else line.discount = (line.discount ?? 0) + (offer.off ?? Math.round(line.net * offer.percent / 100));
    }
    return line;
  }
  function total(cart) {
    let due = 0;
    for (const line of cart.items.map((item) => priceLine(item, cart))) {
      due += Math.round((line.net - (line.discount ?? 0)) * (1 + rates[line.taxClass ?? "standard"]));
      if (!line.digital && !line.shipsFree) due += line.bulky ? 2500 : Math.ceil((line.weight ?? 400) / 10) + (line.chilled ? 200 : 0);
    }
    return due;
  }
  const carts = times(n, () => ({
    ...pick([{}, { customer: { name: word() } }, { customer: { name: word(), member: true } }]),
    items: times(1 + rand(4), () => ({ product: pick(catalogue), ...pick([{}, {}, { count: 2 + rand(3) }, { giftWrap: true }]) })),
    ...(rand(3) ? {} : { coupon: pick(["SPRING", "SHIP"]) }),
  }));
  return () => carts.reduce((sum, cart) => mix(sum, total(cart)), 0);
});
