const odd = require("./odd"); this.test = n => n === 0 || odd.test(n - 1);
