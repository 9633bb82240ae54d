show(Number(), Number(' 0x1f '), Number('1e'), Number([]), new Number(2) + 1, Number.MIN_VALUE, Number.EPSILON);
show([1, 1.5, '1', NaN, Infinity, 9007199254740992].map(function (x) {
  return [Number.isInteger, Number.isSafeInteger, Number.isFinite, Number.isNaN, isNaN].map(function (f) { return +f(x); }).join('');
}));
[0, -0, 0.5, 2.5, -1.005, 1.45, 9.995, 99.5, 123456.789, 1e-7, -1e-7, 0.000001234, 1e21, NaN].forEach(function (x) {
  show(x.toFixed(), x.toFixed(2), x.toExponential(), x.toExponential(1), x.toPrecision(1), x.toPrecision(2), x.toPrecision(7));
});
show((255).toString(16), (-255.5).toString(2), (0.1).toString(3), (0.1).toString(2), (1e21).toString(16), (35).toString(36));
show(thrown(function () { (1).toString(37); }), thrown(function () { (1).toFixed(101); }), thrown(function () { (1).toPrecision(0); }));
show(parseInt('  -12px'), parseInt('0x1F'), parseInt('z', 36), parseInt('12', 2), parseInt('1', 1), parseInt(''), parseInt('-0'));
show(['1.5e3x', '.5.5', '1e', '1e+', '-Infinityx', '.', '0x10', 'inf', '\n-.1'].map(parseFloat), Number.parseInt === parseInt);
show(Boolean(''), Boolean({}), new Boolean(false).valueOf(), true.toString(), thrown(function () { Boolean.prototype.valueOf.call(1); }));
