function repeat(action) {
  for (var i = 0; i < 20; i++) var result = action();
  return result;
}

class Stack extends Array {}
function makers(list) {
  var results = [list.slice(1), list.map(String), list.filter(Boolean), list.concat([3]), list.flat(), list.toSorted()];
  return results.map(function (result) { return Object.getPrototypeOf(result) === Stack.prototype; });
}
var observe = function () { return [makers([1, 2]), makers(Stack.of(1, 2)), [1].concat([2], { length: 1, 0: 3 })]; };
var species = Object.getOwnPropertyDescriptor(Array, Symbol.species);
show(repeat(observe));
Object.defineProperty(Stack, Symbol.species, { value: null, configurable: true });
Object.prototype[Symbol.isConcatSpreadable] = true;
var changed = repeat(observe);
delete Object.prototype[Symbol.isConcatSpreadable];
show(changed);
Object.defineProperty(Array, Symbol.species, { get: function () { return Stack; } });
changed = repeat(observe);
Object.defineProperty(Array, Symbol.species, species);
show(changed);

show([1, , 3].toReversed(), [3, , 1].toSorted(), [1, 2, 3].toSpliced(1, 1, 'a', 'b'), [1, , 3].with(-1, 0));
show([1, 2, , 4, 5].copyWithin(1, 0, 3), [1, [2, , [3, [4]]]].flat(2), [1, 2].flatMap(function (x) { return [x, [x]]; }));
show(Object.groupBy([1, 2, 3], function (x) { return x % 2 ? 'odd' : 'even'; }), Object.fromEntries([['a', 1], [0, 2]]));
var huge = { length: Number.MAX_SAFE_INTEGER, 9007199254740989: 'last' };
show(Array.prototype.copyWithin.call(huge, 0, -2)[0], thrown(function () { Array.prototype.toReversed.call(huge); }));
var aggregate = new AggregateError([1, 2], 'both', { cause: 3 });
show(String(aggregate), aggregate.errors, aggregate.cause, aggregate instanceof Error);
