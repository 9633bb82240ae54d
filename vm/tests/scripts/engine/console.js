// Where Node.js differs, or would print too much.
console.log(new TypeError('outer'));
const clear = '\x1bc\u202e', named = Object.defineProperty(function () {}, 'name', { value: clear });
console.log(named, new named(), Symbol(clear), { [clear]: clear }, RegExp(clear), Object.create({ [Symbol.toStringTag]: clear }));
console.log({ get [Symbol.toStringTag]() { throw 1; } }, Object.create(new Proxy({}, { get() { throw 1; } })));
print();
print('é€😀', '\ud800', [1, [2]], {});
