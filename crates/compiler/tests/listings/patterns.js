function defaults(a, b = 1, ...rest) { return [a, b, ...rest]; }
function fields({ x, y: [first] }) { return `${x}:${first}`; }
function sum(list) { let total = 0; for (const item of list) total += item; return total; }
class Counter { #count = 0; next() { return () => ++this.#count; } }
