// Reflection, and the declarations that are refused.
class Animal {}
class Dog extends Animal {}
[undefined, 1.5, 'a', [], new Dog(), new TypeError(), Dog, Object.create(null)].forEach(function (value) {
  var described = Meta.classOf(value);
  print(Meta.ancestorsOf(value).join(' '), '>', described.name, described.brand);
});

var a = { x: 1, y: 2 }, b = { x: 3 };
show(Meta.shapeOf(a).keys, Meta.shapeOf(a).id === Meta.shapeOf(b).id, Meta.shapeOf(1));
b.y = 4;
show(Meta.shapeOf(a).id === Meta.shapeOf(b).id, Meta.shapeOf(a).isDictionary, Meta.shapeOf(Dog.prototype).isDictionary);

var Named = Meta.interface('Named', { methods: ['name'] }), Unit = Meta.interface('Unit', { extends: [Named] });
var Count = Meta.valueClass('Count', {
  fields: ['n'],
  implements: [Unit],
  methods: { plus(other, /* ) */ times) { return Count(this.n + other.n * times); }, get name() { return 'c'; },
    other: function named(first) {} },
});
var count = Meta.classOf(Count(1)), members = count.members;
show(count.name, count.ancestors, count.interfaces, count.isValue, count.isFinal, count.isAbstract);
members.forEach(function (member) { show(member.kind, member.name, member.parameters); });
var two = members[1].function(2);
show(members[0].function.call(members[2].function.call(two, two, 3)), Count.name, Count.length, two instanceof Named);
show(describe(Meta.describe(Count)) === describe(count), Meta.describe(Unit).isAbstract, Meta.describe(Unit).interfaces);

[
  undefined,
  { fields: ['a', 'b'] },
  { fields: ['a'], mutable: true },
  { fields: ['a'], extends: Count },
  { fields: ['a'], implements: [Count] },
  { fields: ['a'], implements: [Dog] },
  { fields: ['a'], implements: [Unit] },
  { fields: ['a'], methods: { a(x) {} } },
  { fields: ['a'], methods: { b: 1 } },
  { fields: ['a'], methods: { set b(x) {} } },
  { fields: ['constructor'] },
  { fields: [1] },
  { fields: 'a' },
  { fields: ['a'], init: 1 },
  { field: 'a' },
].forEach(function (options) {
  try { print('accepted', Meta.valueClass('Bad', options).name); } catch (error) { print(error); }
});
show(thrown(function () { Meta.valueClass(); }), thrown(function () { Meta.describe(Dog); }));
