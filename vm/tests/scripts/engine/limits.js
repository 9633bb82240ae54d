// Each limit is an error that a script can catch.
function viaNative() { [1].flatMap(viaNative); }
// Once hot, this one fills the larger stack. If it allocated, collector stress would scan that at each level.
var one = [1];
function viaStandIn() { one.forEach(viaStandIn); }
var viaGetter = { get x() { return String(this); }, toString: function () { return this.x; } };
var endless = { toJSON: function () { return [endless]; } };
show(thrown(viaNative), thrown(viaStandIn), thrown(function () { viaGetter.x; }), thrown(function () { JSON.stringify(endless); }));

var depth = 30000, deepText = '['.repeat(depth) + ']'.repeat(depth), deep = JSON.parse(deepText);
show(deep.length, thrown(function () { JSON.stringify(deep); }), thrown(function () { deep.join(); }));
show(thrown(function () { JSON.parse(deepText, function () {}); }));

show([
  function () { 'ab'.repeat(1 << 29); },
  function () { ''.padEnd(1 << 30); },
  function () { Array(4294967295).join(); },
  function () { JSON.stringify(Array(4294967295)); },
  function () { for (var s = 'x'; ; ) s += s; },
  function () { Math.max.apply(null, { length: 1e7 }); },
  function () { Array(4294967295).push(1); },
  function () { Array(4294967295).concat([1]); },
].map(thrown));
