// Ten million instances of a value class, beside the same class as an ordinary wrapper object.
// One operation = one instance made and stored in a 1024-slot ring, GC included. `make` does only that.
// `store` also reads a field, and `method` makes the instance with a method of another.
// Prints: <name> <checksum> <ns per operation, best of 3>. It needs Meta, so it runs only on hcjs.
(function () {
"use strict";
var SLOTS = 1024, ROUNDS = 10000;
var Count = Meta.valueClass("Count", {
  fields: ["n"],
  methods: { plus(k) { return Count(this.n + k & 0xfffff); } },
});
class Wrapper {
  constructor(n) { this.n = n; }
  plus(k) { return new Wrapper(this.n + k & 0xfffff); }
}

// Each kind of instance has its own copy of a loop, so that no site sees both.
function makeValues(ring, s) {
  for (var i = 0; i < 1024; i++) ring[i] = Count(i);
  return s + ring[s & 1023].n & 0xfffff;
}
function makeWrappers(ring, s) {
  for (var i = 0; i < 1024; i++) ring[i] = new Wrapper(i);
  return s + ring[s & 1023].n & 0xfffff;
}
function storeValues(ring, s) {
  for (var i = 0; i < 1024; i += 2) {
    s = s + ring[i].n + ring[i + 1].n & 0xfffff;
    ring[i] = Count(s);
    ring[i + 1] = Count(i);
  }
  return s;
}
function storeWrappers(ring, s) {
  for (var i = 0; i < 1024; i += 2) {
    s = s + ring[i].n + ring[i + 1].n & 0xfffff;
    ring[i] = new Wrapper(s);
    ring[i + 1] = new Wrapper(i);
  }
  return s;
}
function methodValues(ring, s) {
  for (var i = 0; i < 1024; i++) ring[i] = ring[i].plus(i);
  return s + ring[s & 1023].n & 0xfffff;
}
function methodWrappers(ring, s) {
  for (var i = 0; i < 1024; i++) ring[i] = ring[i].plus(i);
  return s + ring[s & 1023].n & 0xfffff;
}

function time(make, round) {
  var ring = [], s = 1, i;
  for (i = 0; i < SLOTS; i++) ring.push(make(i));
  var start = Date.now();
  for (i = 0; i < ROUNDS; i++) s = round(ring, s);
  return { checksum: s, ns: (Date.now() - start) * 1e6 / (ROUNDS * SLOTS) };
}
function compare(name, values, wrappers) {
  var best = [Infinity, Infinity], runs;
  for (var rep = 0; rep < 3; rep++) {
    runs = [time(Count, values), time(function (n) { return new Wrapper(n); }, wrappers)];
    best = best.map(function (ns, which) { return Math.min(ns, runs[which].ns); });
  }
  print(name + "/value " + runs[0].checksum + " " + best[0].toFixed(3));
  print(name + "/wrapper " + runs[1].checksum + " " + best[1].toFixed(3));
}
compare("make", makeValues, makeWrappers);
compare("store", storeValues, storeWrappers);
compare("method", methodValues, methodWrappers);
})();
