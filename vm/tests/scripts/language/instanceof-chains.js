// One warm `instanceof` stays right, at any depth, as prototypes are replaced and re-parented.
function is(value, Class) { return value instanceof Class; }
function warm(value, Class) {
  for (var i = 0, hits = 0; i < 20; i++) hits += is(value, Class);
  return hits;
}
[1, 8, 500].forEach(function (depth) {
  function Base() {}
  function Other() {}
  var original = Base.prototype, chain = [Object.create(original)];
  while (chain.length < depth) chain.push(Object.create(chain[chain.length - 1]));
  var leaf = Object.create(chain[depth - 1]), middle = chain[depth >> 1], parent = Object.getPrototypeOf(middle);
  var seen = [];
  function look() { seen.push(warm(leaf, Other) + '/' + warm(leaf, Base)); }
  look();
  Object.setPrototypeOf(middle, Other.prototype); seen.push(is(leaf, Base)); look();
  Object.setPrototypeOf(middle, parent); seen.push(is(leaf, Base)); look();
  Base.prototype = {}; seen.push(is(leaf, Base)); look();
  Object.defineProperty(Base, 'prototype', { value: middle }); seen.push(is(leaf, Base)); look();
  Object.setPrototypeOf(leaf, null); seen.push(is(leaf, Base)); look();
  Object.defineProperty(Base, Symbol.hasInstance, { value: function () { return true; } }); look();
  print(depth, seen.join(' '));
});
