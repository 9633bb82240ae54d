function catches(f) { var x; try { x = f(); } catch (e) { return e; } return x; }
function mayBeUnassigned(f) { var x; try { x = f(); } catch {} return x; }
function finalizes(f) { try { return f(); } finally { f(); } }
function leavesLoop(f) { for (;;) { try { if (f) break; } catch (e) { continue; } finally { f(); } } }
