let shadowed = 'outer';
{
  let shadowed = 'inner';
  show(shadowed);
}
const constant = 1;
var variable = 1;
show(shadowed, 'shadowed' in globalThis, 'variable' in globalThis, thrown(function () { constant = 2; }));
show(thrown(function () { early; let early; }), thrown(function () { typeof early; const early = 1; }));
function readLate() { return late; }
show(thrown(readLate));
let late = 'set';
show(readLate());
for (var i = 0; i < 2; i++) {
  let fresh;
  show(fresh);
  fresh = i;
}
show(thrown(function () { switch (1) { case 0: let skipped = 1; case 1: skipped; } }));
