function plain(f, a) { return f(a + 1, 2); }
function method(o, a) { o.m(a).n(); }
function keyed(o, k) { o[k](); }
function nested(f) { f(f(1)); }
function constructs(F) { return new F(1); }
function Point(x, y) { this.x = x; this.y = y; this.x = 0; }
function strictThis() { "use strict"; return this; }
