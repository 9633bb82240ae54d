// A callback or a conversion may change the array that a method is working on.
function sample() { return [{ n: 1 }, { n: 2 }, { n: 3 }, { n: 4 }]; }
var changes = [
  function (a) { a.length = 1; },
  function (a) { for (var i = 0; i < 20; i++) a.push(i); a.length = 5; },
  function (a) { a.shift(); },
  function (a) { delete a[2]; },
  function (a) { Object.freeze(a); },
  function (a) { Object.defineProperty(a, 2, { get: function () { return 'got'; }, configurable: true }); },
];
changes.forEach(function (change) {
  ['map', 'filter', 'slice', 'splice', 'indexOf', 'fill', 'join'].forEach(function (method) {
    var a = sample(), changed = false, result;
    function meddle(value) {
      if (!changed) change(a);
      changed = true;
      return value;
    }
    var one = { valueOf: function () { return meddle(1); }, toString: function () { return meddle('1'); } };
    var args = { map: [meddle], filter: [meddle], slice: [one], splice: [one, 1], indexOf: [a[3], one], fill: [0, one], join: [one] };
    var error = thrown(function () { result = a[method].apply(a, args[method]); });
    show(method, error, result, a.length);
  });
});
