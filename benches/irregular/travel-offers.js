// Brings the offers of 6 travel suppliers to one form, then filters, ranks and counts them. An operation is an offer.
kernel("travel-offers", 6000, (n) => {
  const cities = times(30, word), amenities = ["wifi", "meal", "power", "bike", "bed", "lounge"];
  const perks = () => Object.fromEntries(times(rand(4), () => [pick(amenities), true]));
  class Supplier {
    commission = 0;
    convert(raw) {
      const offer = this.read(raw);
      offer.price += this.commission;
      if (raw.promo) offer.badge = raw.promo;
      if (raw.seatsLeft < 4) offer.scarce = true;
      return offer;
    }
  }
  class Airline extends Supplier {
    sample() { return { fare: { base: 50 + rand(300), taxes: rand(40) }, arrival: pick(cities), legs: 1 + rand(3), cabin: perks() }; }
    read({ fare, arrival, legs, cabin }) { return { mode: "air", to: arrival, price: fare.base + fare.taxes, stops: legs - 1, ...cabin }; }
  }
  class Charter extends Airline { commission = 15; read(raw) { return { ...super.read(raw), refundable: false }; } }
  class Railway extends Supplier {
    sample() { return { station: pick(cities), cents: 2000 + rand(9000), services: Object.keys(perks()) }; }
    read(raw) {
      const offer = { to: raw.station, mode: "rail", price: Math.round(raw.cents / 100), refundable: true };
      for (const service of raw.services) offer[service] = true;
      return offer;
    }
  }
  class Sleeper extends Railway { read(raw) { return Object.assign(super.read(raw), { bed: true, overnight: true }); } }
  class Coach extends Supplier {
    sample() { return { cost: 10 + rand(40), dest: pick(cities), ...(rand(2) ? { changes: rand(3) } : {}) }; }
    read({ cost, dest, changes = 0 }) { return { price: cost, to: dest, stops: changes, mode: "road" }; }
  }
  class Ferry extends Supplier {
    sample() { return { to: pick(cities), price: 30 + rand(90), ...perks() }; }
    read({ promo, seatsLeft, ...rest }) { return { mode: "sea", ...rest }; }
  }
  const suppliers = [Airline, Charter, Railway, Sleeper, Coach, Ferry].map((Kind) => new Kind());
  const replies = times(n, () => pick(suppliers)).map((supplier) => ({
    supplier, raw: { ...supplier.sample(), ...pick([{}, {}, { promo: "deal" }, { seatsLeft: rand(9) }]) },
  }));
  const rank = (offer) => offer.price + 25 * (offer.stops ?? 0) - (offer.refundable ? 10 : 0) - (offer.overnight ? 20 : 0);
  return () => {
    const best = {}, facets = {};
    for (const offer of replies.map(({ supplier, raw }) => supplier.convert(raw)).filter(({ stops = 0 }) => stops < 2)) {
      if (!best[offer.to] || rank(offer) < rank(best[offer.to])) best[offer.to] = offer;
      for (const name of amenities) if (offer[name]) (facets[offer.mode] ??= {})[name] = (facets[offer.mode][name] ?? 0) + 1;
    }
    return hash(JSON.stringify([best, facets]));
  };
});
