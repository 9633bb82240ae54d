show(2147483647 + 1, -2147483648 - 1, 65536 * 65536, 0 * -1, 1 / 0, -1 % 1, 5.5 % 2, -(0), 7 / 2, -2147483648 % -1);
show(1 << 31, 1 << 32, -1 >>> 0, -8 >> 1, 4294967297 | 0, ~1e21, '3' & 1.9);
show('1' + 2, '3' * '4', [] + {}, null + 1, undefined + 1, true + true);
show(null == undefined, null == 0, '' == 0, [1] == 1, NaN != NaN, 'ab' === 'a' + 'b', 1 === 1.0, '10' < '9', '10' < 9, NaN >= NaN);
show(0 || 'a', 1 && 'b', typeof null, typeof missing, void 0, (1, 2), delete globalThis.missing);
var order = [], x = '5';
function noting(n) { return { valueOf: function () { order.push(n); return n; } }; }
show(noting(1) > noting(2), noting(3) - noting(4), order, x++, x, x + (x = 1) + x);
switch ('1') { case 1: print('number'); default: print('default'); case 2: print('falls through'); }
