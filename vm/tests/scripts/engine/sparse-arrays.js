// None of these may take time in proportion to the length.
function sparse() {
  var array = [];
  array[4000000000] = 'b';
  array[1] = 'c';
  array[3000000000] = 'a';
  return array;
}
function twice(x) { return x + x; }
show(sparse().indexOf('b'), sparse().lastIndexOf('c'), sparse().includes('z'), sparse().includes(undefined));
show(sparse().map(twice), sparse().filter(twice), sparse().reduceRight(function (x, y) { return x + y; }));
show(sparse().join(''), sparse().slice(2), sparse().concat(['d']), sparse().sort(), sparse().reverse());
[['shift'], ['unshift', 'z'], ['splice', 2, 3500000000]].forEach(function (call) {
  var array = sparse();
  show(array[call[0]].apply(array, call.slice(1)), array);
});
var huge = { 0: 'first', 9007199254740000: 'last', length: Infinity };
show([].indexOf.call(huge, 'last'), [].lastIndexOf.call(huge, 'first'), [].shift.call(huge), huge);

// Indices that double leave the array sparse, and take no memory for the gaps.
var leaps = [];
for (var step = 2; step <= 4294967296; step *= 2) leaps[step - 2] = step;
show(leaps.length, Object.keys(leaps).length);

// A result may be given an element just past a length that no dense array has.
{
  const length = 3e8, source = Object.assign([], { [length]: 1 });
  source.constructor = { [Symbol.species]: function () { return new Array(length); } };
  show(source.map((value) => value).length);
}
