// What packages count on, although no edition has it.
print([RegExp.$1, RegExp.lastMatch]);
/(\d+)(x)?/.test("ab12cd");
/nothing/.test("else");
print([RegExp.$1, RegExp.$2, RegExp.$9, RegExp.lastMatch, RegExp.leftContext, RegExp.rightContext, RegExp.input]);
"a1b2".replace(/[a-z](\d)/g, "");
print(RegExp.$1);

const failure = { name: "Failure", message: "why" };
Error.captureStackTrace(failure);
print(failure.stack.split("\n")[0], Object.keys(failure));
console.warn("warned", [1]);
