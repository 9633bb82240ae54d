// The stand-ins for the methods of arrays that call a function for each value. Each is given an array, a function
// and no more arguments than it names. Its properties are the helpers of loops.rs.
"use strict";

(function every(f) {
  for (let i = 0, n = this.length; i < n; i++) {
    if (!(i in this)) i = every.lastHole(this, i, n);
    else if (!f(this[i], i, this)) return false;
  }
  return true;
});

(function filter(f) {
  const n = this.length, kept = filter.forFilter(this, n);
  for (let i = 0, count = 0; i < n; i++) {
    if (i in this) {
      const value = this[i];
      if (f(value, i, this)) filter.define(kept, count++, value);
    } else i = filter.lastHole(this, i, n);
  }
  return kept;
});

(function find(f) {
  for (let i = 0, n = this.length; i < n; i++) {
    const value = this[i];
    if (f(value, i, this)) return value;
  }
});

(function findIndex(f) {
  for (let i = 0, n = this.length; i < n; i++) if (f(this[i], i, this)) return i;
  return -1;
});

(function forEach(f) {
  for (let i = 0, n = this.length; i < n; i++) {
    if (i in this) f(this[i], i, this);
    else i = forEach.lastHole(this, i, n);
  }
});

(function map(f) {
  const n = this.length, results = map.forMap(this, n);
  for (let i = 0; i < n; i++) {
    if (i in this) map.define(results, i, f(this[i], i, this));
    else i = map.lastHole(this, i, n);
  }
  return results;
});

(function reduce(f, total) {
  for (let i = 0, n = this.length; i < n; i++) {
    if (i in this) total = f(total, this[i], i, this);
    else i = reduce.lastHole(this, i, n);
  }
  return total;
});

(function some(f) {
  for (let i = 0, n = this.length; i < n; i++) {
    if (!(i in this)) i = some.lastHole(this, i, n);
    else if (f(this[i], i, this)) return true;
  }
  return false;
});
