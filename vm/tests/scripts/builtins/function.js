function list(a, b, c) { 'use strict'; return [this].concat([].slice.call(arguments)); }
show(list.call(1, 2), list.apply(1, [2, , 4]), list.apply(null, { length: 2, 0: 'a' }), list.apply());
show(thrown(function () { list.apply(null, 1); }), list.call.call(list, 1, 2));
var bound = list.bind('this', 1).bind('ignored', 2);
show(bound(3), bound.name, bound.length, 'prototype' in bound, String(bound));
function Point(x, y) { this.x = x; this.y = y; }
var OnAxis = Point.bind(null, 0);
show(new OnAxis(5), new OnAxis() instanceof Point, new Point() instanceof OnAxis);
show(String(Point), String(Math.max), Object.getOwnPropertyDescriptor(Math.max, 'length'));
show(thrown(function () { new Math.max(); }), thrown(function () { return list.caller; }), Function.prototype());
