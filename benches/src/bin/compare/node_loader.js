// Runs each argument as a script in one global scope. `node FILE` would wrap it as a module.
const fs = require("fs");
const vm = require("vm");
for (const filename of process.argv.slice(2)) {
  vm.runInThisContext(fs.readFileSync(filename, "utf8"), { filename });
}
