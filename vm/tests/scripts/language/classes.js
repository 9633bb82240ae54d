class Shape {
  constructor(name) { this.name = name; this.made = new.target.name; }
  describe() { return this.name + ' of area ' + this.area; }
  get area() { return 0; }
  static unit() { return new this(1); }
}
class Square extends Shape {
  constructor(side) { super('square'); this.side = side; }
  get area() { return this.side * this.side; }
  describe() { return 'a ' + super.describe(); }
}
class Tile extends Square {}
show(new Square(3).describe(), Tile.unit(), new Tile(2) instanceof Shape, Object.keys(Shape.prototype));
show(thrown(function () { Shape(); }), thrown(function () { new (class extends Shape { constructor() { this.x = 1; } })(); }));
show(thrown(function () { new (class extends Shape { constructor() {} })(); }), thrown(function () { new Shape.prototype.describe(); }));
show(new (class { constructor() { return [1]; } })(), thrown(function () { class Bad extends 1 {} }));
