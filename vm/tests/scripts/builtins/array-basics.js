show(Array(), Array(3), Array('3'), new Array(1, 2), Array.of(3), Array.isArray([]), Array.isArray({ length: 0 }));
show(thrown(function () { Array(-1); }), thrown(function () { Array(1.5); }));

var a = [1, 2, 3];
show(a.push(4, 5), a.pop(), a.shift(), a.unshift('x', 'y'), a);
show([].pop(), [].shift(), [, 1].shift(), [1, , ].pop());
show(a.slice(1, -1), a.slice(-2), a.slice(3, 1), [1, , 3].slice());
show(a.splice(1, 2), a.slice(), a.splice(1, 0, 7, 8, 9), a.slice(), a.splice(-2), a.slice(), a.splice(), a);
show([1].concat(2, [3, [4]], [, 5], { length: 1, 0: 6 }));
show([1, 2, , 4].reverse(), [1, 2, 3].reverse(), Array(4).fill(0, 1, -1), a.at(-1), a.at(9));

var b = [1, '1', NaN, 0, , 1.5, 1];
show(b.indexOf(1), b.indexOf(1, 1), b.indexOf('1'), b.indexOf(NaN), b.indexOf(-0), b.indexOf(undefined));
show(b.lastIndexOf(1), b.lastIndexOf(1, -2), b.lastIndexOf(1, undefined), b.lastIndexOf(1, -99));
show(b.includes(NaN), b.includes(undefined), b.includes(1.5, -2), b.includes(2), [0.5 + 0.5].indexOf(1));

function odd(x) { return x % 2 === 1; }
var c = [1, 2, , 3];
show(c.map(odd), c.filter(odd), c.some(odd), c.every(odd), c.find(odd), c.findLast(odd), c.findLastIndex(odd));
show(c.findIndex(function (x) { return x === undefined; }));
c.forEach(function (x, i, all) { show(this.tag, x, i, all === c); }, { tag: 't' });
function pair(x, y) { return '(' + x + y + ')'; }
show(c.reduce(pair), c.reduceRight(pair), c.reduce(pair, undefined), thrown(function () { [, ].reduce(pair); }));

show([1, null, undefined, [2, [3]], , 'é€'].join('-'), Array(3).join('ab'), String([]), [1, 2].toLocaleString());
var cycle = [1];
cycle.push([cycle, 2], 3);
show(cycle.join(), thrown(function () { [cycle, Object.create(null)].join(); }), cycle.join('+'));

class Stack extends Array {}
var stack = new Stack(1, 2, 3);
show(stack.length, stack.map(odd) instanceof Stack, stack.slice(1) instanceof Stack, Stack.of(1) instanceof Stack);
