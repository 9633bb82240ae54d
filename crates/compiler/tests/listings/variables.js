function assignedOnEveryPath(c) { var x; if (c) x = 1; else x = 2; return x; }
function assignedOnOnePath(c) { var x; if (c) x = 1; return x; }
function deadZone() { x; let x = 1; return x; }
function skippedDeclaration(c) { switch (c) { case 0: let x = 1; case 1: return x; } }
function constant() { const x = 1; x = 2; }
function closures(a) {
  let late = 1;
  function hoisted() { return late; }
  return function (b) { return function () { return a + b + late; }; };
}
function ownName() { return function self() { self = 1; return self; }; }
function blockFunction() { { function inner() {} } return inner; }
