// The same text, evaluated again, makes new functions and templates, and sees the scope of its own call.
const tag = (strings) => strings;
const twice = (action) => [action(1), action(2)];
const [f, g] = twice(() => new Function("a", "return tag`x`"));
const [s, t] = twice(() => (0, eval)("tag`x`"));
show(f === g, f.prototype === g.prototype, f() === f(), s === t);

var x = "global";
const sloppy = (x) => eval("x"), other = (y, x) => eval("x");
show(twice(sloppy), other(3, 4), (0, eval)("x"), twice((x) => { with ({ x: -x }) return eval("x"); }));
function lax() { eval("var made = 1"); return typeof made; }
function strict() { "use strict"; eval("var made = 1"); return typeof made; }
show(twice(lax), twice(strict), twice((n) => eval("() => n")).map((read) => read()));
show(twice(() => thrown(() => eval("let let"))), twice(() => (0, eval)("class Local {}; typeof Local")));
show(twice(() => { (0, eval)("var again = 5"); return delete globalThis.again; }));

// A text that is valid as a whole is still refused where its parts are not.
show(new Function("a/*\n) {\n*/", "")(), thrown(() => new Function("a/*", "*/\n) {\n")));
show((0, eval)("(function anonymous(\n) {\nreturn typeof anonymous\n})")(), Function("return typeof anonymous")());
