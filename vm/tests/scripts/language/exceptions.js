var log = [];
function attempt(how) {
  for (var i = 0; i < 2; i++) {
    try {
      try {
        if (how === 'return') return 'returned';
        if (how === 'throw') throw 'thrown';
        if (how === 'break') break;
        continue;
      } finally {
        log.push('inner');
      }
    } catch (error) {
      return 'caught ' + error;
    } finally {
      log.push('outer');
    }
  }
  return 'ended';
}
['return', 'throw', 'break', 'continue'].forEach(function (how) { show(attempt(how), log.splice(0)); });
show((function () { try { throw 1; } finally { return 'overridden'; } })());
show((function () { var x = 1; try { return x; } finally { x = 2; } })());

// Through native frames, and out of a getter and a conversion.
show(thrown(function () { [1].forEach(function () { [2].map(function () { throw new URIError(); }); }); }));
show(thrown(function () { return { get x() { throw new EvalError(); } }.x; }), thrown(function () { return +Object.create(null); }));
show([function () { missing; }, function () { null.x; }, function () { (1)(); }, function () { 'x' in 1; }, function () { 1 instanceof 1; }].map(thrown));
var error = 'outer', captured;
try { throw 'inner'; } catch (error) { captured = function () { return error; }; }
show(error, captured());
