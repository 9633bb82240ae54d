function sloppy(a, b) { a = 'a'; arguments[1] = 'b'; return [arguments[0], b, arguments.length]; }
function strict(a, b) { 'use strict'; a = 'a'; arguments[1] = 'b'; return [arguments[0], b, arguments.length]; }
show(sloppy(1, 2), sloppy(1), sloppy(), strict(1, 2));
show((function (a) { delete arguments[0]; arguments[0] = 2; return a; })(1));
show((function (a) { Object.freeze(arguments); a = 2; return arguments[0]; })(1));
show((function named() { return arguments.callee; })(), thrown(function () { 'use strict'; arguments.callee; }));
function forward() { return Array.of.apply(null, arguments); }
show(forward(1, 2, 3), (function () { arguments.length = 1; return forward.apply(null, arguments); })(1, 2));
show((function () { return Object.getOwnPropertyNames(arguments); })('x'), (function (arguments) { return arguments; })(1));
