// Sorts parcels, whose services are mixed into them, through a depot that sets and lifts holds. An operation is a parcel.
kernel("parcel-depot", 3000, (n) => {
  const standard = {
    get billedGrams() { return Math.max(this.grams, this.box ? this.box.volume / 5 : 0); },
    lane() { return this.to.locker ? "lockers" : this.to.country ? "export" : "vans"; },
    fee() { return 300 + Math.ceil(this.billedGrams / 500) * 40; },
  };
  const surcharge = (parcel, extra) => { const { fee } = parcel; parcel.fee = function () { return fee.call(this) + extra(this); }; };
  const services = [
    (parcel, { worth }) => { parcel.cover = worth; surcharge(parcel, (self) => Math.round(self.cover / 100)); },
    (parcel) => { parcel.express = true; parcel.lane = () => "air"; surcharge(parcel, () => 900); },
    (parcel) => Object.assign(parcel, { maxDegrees: 8, lane() { return this.express ? "air" : "chilled"; } }),
    (parcel, { worth }) => Object.assign(parcel, { collect: worth, signature: true }),
    (parcel) => Object.assign(parcel, { fragile: true, inspect() { return this.grams > 9000 ? "repack" : null; } }),
    (parcel) => Object.assign(parcel, { hazard: 3, inspect() { return this.express ? "grounded" : null; } }),
  ];
  const address = () => pick([
    () => ({ street: word(), postcode: rand(9000) }), () => ({ postcode: rand(9000), street: word(), flat: rand(40) }),
    () => ({ locker: 1 + rand(50), postcode: rand(9000) }), () => ({ country: pick(["NO", "CH"]), city: word(), street: word() }),
    () => ({ company: word(), street: word(), postcode: rand(9000), dock: 1 + rand(4) }),
  ])();
  const bookings = times(n, () => ({
    grams: 100 + rand(15000), to: address(), worth: rand(90000), services: [...new Set(times(rand(4), () => pick(services)))],
    ...(rand(2) && { box: { volume: 5 * rand(12000) } }),
  }));

  function accept(booking) {
    const parcel = Object.create(standard);
    parcel.grams = booking.grams;
    parcel.to = booking.to;
    if (booking.box) parcel.box = booking.box;
    for (const add of booking.services) add(parcel, booking);
    return parcel;
  }
  const stations = [
    (parcel) => { const reason = parcel.inspect?.(); if (reason) parcel.hold = reason; },
    (parcel) => { if (parcel.to.country) parcel.duty = Math.floor((parcel.cover ?? parcel.collect ?? 0) / 5); },
    (parcel) => { if (parcel.to.locker && (parcel.signature || parcel.maxDegrees)) parcel.hold ??= "address"; },
    (parcel) => { if (parcel.hold === "repack") { delete parcel.hold; parcel.grams += 250; } },
    (parcel) => { if (!parcel.hold) parcel.chute = (parcel.to.postcode ?? 0) % 12 + (parcel.fragile ? 12 : 0); },
  ];
  return () => {
    const parcels = bookings.map(accept), lanes = {};
    for (const station of stations) parcels.forEach(station);
    for (const parcel of parcels) (lanes[parcel.hold ?? parcel.lane()] ??= []).push(parcel);
    return Object.values(lanes).flat().reduce((sum, parcel) => mix(sum, parcel.fee() + (parcel.duty ?? 0) + (parcel.chute ?? 0)), 0);
  };
});
