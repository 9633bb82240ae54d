function fused(a, b, c) { if (a < b && !(b >= c) || a !== c) return a; }
function nullish(a) { if (a == null) return 1; if (undefined !== a) return 2; }
function types(a) { if (typeof a === "string") return 1; if (typeof a != "undefined") return 2; }
function returnsFromEachBranch(a, b, c) { return a ? b : c; }
function defaults(a, b) { a = a || b; b = a ?? b; return b; }
function deadCode(a) { if (false) a(); return a; a(); }
function cases(a) { switch (a) { case 1: a(); case null: break; default: return a; } }
function manyCases(a) {
  switch (a) {
    case 11: case 10: case 9: case 8: case 7: case 6: return true;
    case 5: case 4: case 3: case 2: case 1: case 0: return false;
  }
}
