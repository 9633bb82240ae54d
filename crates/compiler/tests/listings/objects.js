function literal(a) { return { x: a, "y": 1, 0: a, z: a, __proto__: null, get w() {}, [a]: function () {} }; }
function repeatedKey(a) { return { a, a: 2 }; }
function array(a) { return [a, , 1]; }
function keys(o) { o["name"] = o["0"]; o["01"] = o.length; return "x" in o && "1" in o; }
function deletes(o, k) { delete o.x; delete o[k]; }
function updates(o, k) { o[k] += 1; o[k | 0]++; return o.n++; }
function objectKeptBeforeAssignment(o, p) { o.next = o = p; }
