// One site with 10,000 shapes, and one with two of them.
const objects = Array.from({ length: 10000 }, (_, n) => ({ id: n, ["key" + n]: n }));
for (const object of objects) object.id;
for (const object of [objects[17], objects[9000]]) object.id;
