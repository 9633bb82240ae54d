show([10, 9, 1, undefined, , 'b', null, true].sort(), [3, 1, 2].sort(function (a, b) { return b - a; }));
show(['€', 'é', 'z', ''].sort(), thrown(function () { [].sort(null); }));

var records = [], seed = 1, i;
for (i = 0; i < 150; i++) records.push({ key: (seed = seed * 75 % 65537) % 10, order: i });
records.sort(function (a, b) { return [a.key - b.key]; });
show(records.every(function (r, i) {
  var before = records[i - 1];
  return !before || before.key < r.key || (before.key === r.key && before.order < r.order);
}));

// Nothing is lost when the function contradicts itself, throws or empties the array.
function sum(list) { return list.reduce(function (total, r) { return total + r.order; }, 0); }
show(sum(records.sort(function () { return (seed = seed * 75 % 65537) % 3 - 1; })));
show(thrown(function () { records.sort(function () { throw new RangeError(); }); }), sum(records));
show(sum(records.sort(function (a, b) { records.length = 0; return [a.order - b.order]; })));
show([3, 1, 2].map(function (n) { return { toString: function () { return 'item ' + n; } }; }).sort().join());
