// eval and with can change what a name means, even after its code has run many times.
var x = 'global';
function shadow(code) { var read = () => x, before = read(); eval(code); return [before, read(), delete x, read()]; }
for (var i = 0; i < 5; i++) shadow('');
show(shadow('var x = 1'), shadow('function x() {}'), shadow('let x = 2'), shadow('"use strict"; var x = 3'));
show(eval('1; if (x) { 2; } var y'), eval('3; do { break; } while (0)'), eval(4), (0, eval)('var made = typeof shadow; made'), delete made);
show(thrown(() => { let a; eval('var a'); }), thrown(() => eval('new.target')), thrown(() => { eval('b'); let b; }));
show((function (a) { eval('a = 2; eval("var inner = arguments[0]")'); return [a, inner]; })(1));
class A { m() { return 'm'; } }
class B extends A { #p = 1; f = thrown(() => eval('arguments')); constructor() { eval('super()'); this.all = eval('[super.m(), this.#p, new.target]'); } }
show(new B());

var scope = {}, read;
with (scope) read = () => x;
for (i = 0; i < 30; i++) read();
var seen = [read()];
scope.x = 'own'; seen.push(read());
scope[Symbol.unscopables] = { x: true }; seen.push(read());
with ({ v: 1, self() { return this.v; } }) { var v = 2; v++; seen.push(self(), typeof nowhere); }
show(seen, v);

show(Function('a', 'b = 2', 'return [a + b, typeof anonymous]')(1), String(Function('a', '')), thrown(() => Function('/*', '*/) {')));
show(thrown(() => Function('}, function () {')), new (class F extends Function {})('return 1').constructor);
