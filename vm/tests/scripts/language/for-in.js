function keys(object, visit) {
  var seen = [];
  for (var key in object) {
    seen.push(key);
    if (visit) visit(object);
  }
  return seen;
}
var heir = Object.create({ inherited: 1, shadowed: 1, 0: 1 }, { shadowed: { value: 2 } });
heir.b = heir[7] = heir.a = heir[3] = 0;
show(keys(heir), keys([1, , 3]), keys('ab'), keys(null), keys(1));
show(keys({ a: 1, b: 2, c: 3 }, function (object) { delete object.b; object.d = 4; }));
show(keys([1, 2, 3], function (array) { array.pop(); }));
var holder = {}, later = [];
for (holder.key in { x: 1, y: 2 });
for (const key in { x: 1, y: 2 }) later.push(function () { return key; });
outer: for (var a in { p: 1, q: 2 }) for (var b in { r: 1, s: 2 }) continue outer;
show(holder, later[0](), later[1](), a, b);
