var first = Symbol('first'), bare = Symbol();
show(typeof first, String(first), first.description, bare.description, first === bare, first == Object(first));
show(Symbol.for('k') === Symbol.for('k'), Symbol.keyFor(Symbol.for('1')), Symbol.keyFor(first));
show(thrown(function () { return first + ''; }), thrown(function () { return +first; }), thrown(function () { new Symbol(); }));

// Symbols come last, and only reflection lists them.
var object = { [first]: 1, b: 2, 0: 3, [bare]() {} }, visited = [];
for (var key in object) visited.push(key);
show(visited, Object.keys(object), Object.getOwnPropertySymbols(object), JSON.stringify([object, first]));
show({ [first]() {} }[first].name, object[bare].name, Object.assign({}, object)[first]);

function repeat(action) {
  for (var i = 0; i < 20; i++) var result = action();
  return result;
}

// Each hook is found although its absence has been cached.
function Point() {}
var point = new Point();
var observe = function () { return [point instanceof Point, 1 instanceof Point, point + '', point * 1]; };
show(repeat(observe));
Object.defineProperty(Point, Symbol.hasInstance, { value: function (value) { return value === 1; }, configurable: true });
Point.prototype[Symbol.toStringTag] = 'Point';
show(repeat(observe));
delete Point[Symbol.hasInstance];
Object.prototype[Symbol.toPrimitive] = function (hint) { return hint.length; };
var converted = repeat(observe);
delete Object.prototype[Symbol.toPrimitive];
show(converted);

// Iteration over an array skips the protocol only while nobody could tell.
var copy = function () { return Array.from([1, , 3]); };
var iterators = Object.getPrototypeOf([].keys()), next = iterators.next;
show(repeat(copy), Array.from(['a', 'b'].entries()), Array.from({ length: 2, 0: 5 }, function (x, i) { return x + i; }));
iterators.next = function () { var step = next.call(this); step.value = [step.value]; return step; };
show(repeat(copy));
iterators.next = next;
Array.prototype[Symbol.iterator] = Array.prototype.keys;
show(repeat(copy));
Array.prototype[Symbol.iterator] = Array.prototype.values;
iterators.return = function () { print('closed'); throw new RangeError(); };
show(thrown(function () { Array.from([1], function () { null.x; }); }));
