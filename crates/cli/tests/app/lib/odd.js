const even = require("../lib/even"); exports.test = n => n !== 0 && even.test(n - 1);
