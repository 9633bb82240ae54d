if ((globalThis.tries = (globalThis.tries ?? 0) + 1) === 1) throw new Error("first");
module.exports = tries;
