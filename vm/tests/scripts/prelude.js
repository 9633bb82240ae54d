// Runs before each script in the folders beside this file. The expected output of those in `builtins` and
// `language` comes from Node.js; those in `engine` test what is particular to hcjs.

// A value as text that keeps apart what `String` confuses: holes, the zeros, strings and numbers.
function describe(value) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'function ' + value.name;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  var isArray = Array.isArray(value), keys = Object.keys(value);
  var isDense = isArray && keys.length === value.length;
  var parts = keys.map(function (key) { return (isDense ? '' : key + ': ') + describe(value[key]); });
  if (isArray && !isDense) parts = parts.concat('length: ' + value.length);
  return isArray ? '[' + parts.join(', ') + ']' : '{' + parts.join(', ') + '}';
}

function show() {
  print(Array.prototype.map.call(arguments, describe).join(' '));
}

// The name of the error that a function throws. Messages differ between engines.
function thrown(action) {
  try {
    action();
  } catch (error) {
    return error.name;
  }
  return 'nothing';
}
