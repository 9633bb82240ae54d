function integers(a) { return ((a + 1 - 2 & 0xffffffff | 4) << 33) >> 1; }
function notIntegers(a) { return 1 + a + 0.5 - -0; }
function folded() { return -(2 * 3 + 1) + (1 << 4); }
function inPlace(a, b) { a = a * b; a++; --b; b = a--; }
function copiedBeforeAssignment(a) { return a + (a = 1); }
function keepsOldValue(a) { a = a++; }
function negated(a, b) { return a != b; }
