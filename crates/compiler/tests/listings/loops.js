function counts(n) { var sum = 0; for (var i = 0; i < n; i++) sum += i * 3; return sum; }
function skips(a) { while (a) { if (a.done) break; if (a.skip) continue; a = a.next; } }
function keys(o, f) { for (var k in o) f(k); }
function labels(a, b) { outer: do { while (a) { if (b) continue outer; a(); } } while (b); }
function freshBindings(f) { for (let i = 0; i < 2; i++) f(function () { return i; }); }
