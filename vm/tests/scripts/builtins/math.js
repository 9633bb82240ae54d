var samples = [-2.5, -0.5, -0.2, -0, 0, 0.49999999999999994, 0.5, 2.5, 4503599627370497, -1e300, NaN, '7'];
['floor', 'ceil', 'round', 'trunc', 'sign', 'abs'].forEach(function (name) {
  show(name, samples.map(function (x) { return Math[name](x); }));
});
show(Math.max(), Math.min(), Math.max(1, 2), Math.max(-0, 0), Math.min(0, -0), Math.max(1, NaN, 2), Math.min(2, '1.5', 3));
show(Math.pow(2, 10), Math.pow(1, Infinity), Math.pow(NaN, 0), Math.pow(-8, 1 / 3), Math.sqrt(-0), Math.abs(-2147483648));
show(Math.hypot(3, 4), Math.hypot(NaN, Infinity), Math.hypot(), Math.cbrt(-27), Math.log2(8), Math.log10(1000));
show(Math.clz32(1), Math.clz32(-1), Math.imul(0xffffffff, 5), Math.fround(0.1), Math.atan2(0, -0) === Math.PI);
show(Math.random() >= 0 && Math.random() < 1, Math.random() !== Math.random(), String(Math));
