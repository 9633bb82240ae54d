function onlyRead(a) { return a + arguments.length + arguments[1]; }
function forwarded(a) { return a.apply(null, arguments); }
function noParameters() { return arguments; }
function strict(a) { "use strict"; a = 1; return arguments; }
function parameterAssigned(a) { a = 1; return arguments[0]; }
function elementAssigned(a) { arguments[0] = 1; return a; }
function shadowed(arguments) { return arguments; }
