// An object that takes no more properties still takes private members, and stays closed.
class Stamp extends function (object) { return object; } {
  #count = 0;
  #bump() { return ++this.#count; }
  static bump(object) { return object.#bump(); }
}
const map = {}, prototype = {};
for (let i = 0; i < 600; i++) map["k" + i] = i;
Object.create(prototype).absent;
for (const object of [{ a: 1 }, { a: 2 }, { a: 3 }, [1], map, prototype]) {
  new Stamp(Object.freeze(object));
  object.added = 1;
  print(Stamp.bump(object), Stamp.bump(object), Object.isFrozen(object), object.added);
}
