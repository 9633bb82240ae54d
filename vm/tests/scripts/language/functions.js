// Arrow functions, parameters, spread, templates and the short operators.
var owner = { n: 1, arrows() { return [() => this.n, () => arguments.length, () => () => new.target]; } };
show(owner.arrows(1, 2).map(f => f.call({ n: 9 })).slice(0, 2), owner.arrows()[2]()(), thrown(() => new (() => 1)()));

function defaults(a, b = a + 1, { c = b * 2 } = {}, ...rest) { return [a, b, c, rest, arguments.length]; }
for (var i = 0; i < 30; i++) defaults(i);
show(defaults(1), defaults(1, null, { c: 0 }, 4, 5), defaults.length);
show(thrown(() => ((a = b, b) => a)()), (function (a, get = () => a) { var a = 2; return [a, get()]; })(1));
show((function (a, b = 0) { a = 5; return arguments[0]; })(1), thrown(function (a = 0) { arguments.callee; }));

var many = Array.from({ length: 3000 }, (_, index) => index);
show(Math.max(...many, -1), new Array(...[1, 2], ...'ab'), ((...all) => all.length)(...many, ...many), [...[1, , 3]]);

var tag = strings => strings, site = () => tag`a${1}\n\u{`;
show(site() === site(), site(), site().raw, Object.isFrozen(site()), site() === tag`a${1}\n\u{`);
var order = [], text = name => ({ toString() { order.push(name); return name; } });
show(`${text('a')}-${order.length}-${1.5}${null}é\u2603${'x'.repeat(200)}`.slice(0, 16), thrown(() => `${Symbol()}`));

var chain = o => o?.a?.[0].b?.();
show([null, {}, { a: [{}] }, { a: [{ v: 3, b() { return this.v; } }] }].map(chain), thrown(() => chain({ a: [] })));
show(delete owner?.n, delete null?.n, (owner?.arrows)().length);
var p = null, q = 0, r = 1, sets = 0, watched = { get v() { return 1; }, set v(_) { sets++; } };
p ??= () => {}; q ||= 2; r &&= 3; r **= 2; watched.v ||= 0; watched.v &&= 0;
show(p, q, r, sets, 2 ** -1, (-1) ** Infinity);
var fresh = () => /a/g;
show(fresh() === fresh(), fresh().test('a'), fresh().lastIndex);
