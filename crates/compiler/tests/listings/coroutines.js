function* count(n) { while (n) yield f(n--); }
async function wait(a) { return await a; }
