function counter(start) {
  return { next: function () { return ++start; }, peek: function () { return start; } };
}
var first = counter(0), second = counter(10);
show(first.next(), first.next(), second.next(), first.peek());

var shared = [], separate = [];
for (var i = 0; i < 3; i++) shared.push(function () { return i; });
for (let j = 0; j < 3; j++) separate.push(function () { return j++; });
function callAll(list) { return list.map(function (f) { return f(); }); }
show(callAll(shared), callAll(separate), callAll(separate));

var factorial = function self(n) { self = null; return n < 2 ? 1 : n * self(n - 1); };
show(factorial(10), typeof self, hoisted());
function hoisted() { return inner(); function inner() { return typeof later; } var later = 1; }
show((function (a) { return function (b) { return function (c) { a += b; return [a, b, c]; }; }; })(1)(2)(3));
show((function () { return this === globalThis; })(), (function () { 'use strict'; return this; })(), (function () { return typeof this; }).call(1));
