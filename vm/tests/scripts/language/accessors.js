var base = { get double() { return this.n * 2; }, set double(value) { this.n = value / 2; }, get fixed() { return 1; } };
var heir = Object.create(base);
for (var i = 0; i < 3; i++) {
  heir.double = i * 10;
  show(heir.double++, heir);
}
heir.fixed = 2;
show(heir.fixed, thrown(function () { 'use strict'; heir.fixed = 2; }), { set only(value) {} }.only);
Object.defineProperty(String.prototype, 'kind', { get: function () { 'use strict'; return typeof this; } });
show('s'.kind, Object('s').kind);
var array = [1, 2];
Object.defineProperty(array, 0, { get: function () { return this.length; }, set: function (value) { this.push(value); } });
array[0] = 'pushed';
show(array);
