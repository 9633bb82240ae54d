const { Shape } = require("./lib");
print(new Shape(require("./data/sizes").side).area, require("./lib/index.js").Shape === Shape);
print(require("./lib/even").test(10), require("./lib/" + "odd").test(10));
for (const path of ["./absent", "./lib/flaky", "./lib/flaky", "./lib/flaky"]) {
  try { print(require(path)); } catch (error) { print(error.code ?? error.stack); }
}
new Shape(-1);
