var methods = Array.prototype;
function like() { return { 0: 'a', 2: 'c', 3: 'd', length: '4.9' }; }
[['push', 'e'], ['pop'], ['shift'], ['unshift', 'y', 'z'], ['reverse'], ['splice', 1, 2, 'x'], ['splice', 1, 0, 'x'],
 ['slice', 1], ['sort'], ['join'], ['indexOf', 'c'], ['fill', 0, 2]].forEach(function (call) {
  var object = like();
  show(call[0], methods[call[0]].apply(object, call.slice(1)), object);
});
show(methods.map.call('abc', function (c) { return c + c; }), thrown(function () { methods.push.call('abc', 1); }));
(function (x) { show(methods.shift.call(arguments), x, arguments.length, methods.slice.call(arguments)); })(1, 2, 3);

var far = { length: 9007199254740990 };
show(methods.push.call(far, 'last'), thrown(function () { methods.push.call(far, 0); }), methods.pop.call(far), far);

var frozen = Object.freeze([2, 1]);
show(['push', 'pop', 'shift', 'unshift', 'reverse', 'sort'].map(function (name) {
  return thrown(function () { frozen[name](); });
}), frozen);

// Holes show what the prototype has.
Array.prototype[1] = 'inherited';
show([0, , 2].join(), [0, , 2].indexOf('inherited'), [0, , 2].slice(), [0, , 2].concat(), [0, , ].pop());
