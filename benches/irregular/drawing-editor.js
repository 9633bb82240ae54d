// Finds the bounds, paint and hits of a drawing's figures, of 9 classes with accessors. An operation is a figure.
kernel("drawing-editor", 10000, (n) => {
  class Figure {
    #style;
    constructor(style) { this.x = rand(800); this.y = rand(600); this.#style = style; }
    get margin() { return this.#style.stroke ? (this.#style.strokeWidth ?? 1) / 2 : 0; }
    get visible() { return !this.#style.hidden && this.#style.opacity !== 0; }
    get paint() { return this.#style.fill ?? this.#style.stroke ?? "none"; }
    get bounds() {
      const { x, y, width, height, margin } = this;
      return { left: x - margin, top: y - margin, right: x + width + margin, bottom: y + height + margin };
    }
    contains({ x, y }) { const box = this.bounds; return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom; }
  }
  class Rectangle extends Figure { width = rand(200); height = rand(200); }
  class Picture extends Figure { source = word(); ratio = pick([0.75, 1.5]); width = rand(300); get height() { return this.width * this.ratio; } }
  class Square extends Figure { side = rand(150); get width() { return this.side; } get height() { return this.side; } }
  class Circle extends Figure {
    radius = rand(90);
    get width() { return this.radius * 2; }
    get height() { return this.radius * 2; }
    contains({ x, y }) { return (x - this.x - this.radius) ** 2 + (y - this.y - this.radius) ** 2 <= this.radius ** 2; }
  }
  class Line extends Figure { end = { dx: rand(200), dy: rand(200) }; get width() { return this.end.dx; } get height() { return this.end.dy; } }
  class Arrow extends Line { head = 4 + rand(6); get margin() { return super.margin + this.head; } }
  class Label extends Figure { text = word(); size = 10 + rand(14); get width() { return this.text.length * this.size * 0.5; } get height() { return this.size; } }
  class Note extends Label { padding = 8; get margin() { return this.padding; } get paint() { return "yellow"; } }
  class Guide extends Line { contains() { return false; } }
  const settings = { fill: ["red", "teal"], stroke: ["black", "grey"], strokeWidth: [1, 2, 3], opacity: [0, 0.5, 1, 1], dash: [2, 4], hidden: [false, false, true] };
  const figures = times(n, () => {
    const style = {};
    for (const key of times(1 + rand(3), () => pick(Object.keys(settings)))) style[key] = pick(settings[key]);
    const figure = new (pick([Rectangle, Picture, Square, Circle, Line, Arrow, Label, Note, Guide]))(style);
    if (rand(5) === 0) figure.name = word();
    if (rand(8) === 0) figure.locked = true;
    return figure;
  });
  return () => {
    const pointer = { x: 400, y: 300 }, areas = {};
    let hits = 0;
    for (const figure of figures) {
      if (!figure.visible) continue;
      const { left, top, right, bottom } = figure.bounds;
      areas[figure.paint] = (areas[figure.paint] ?? 0) + Math.round((right - left) * (bottom - top));
      if (!figure.locked && figure.contains(pointer)) hits++;
    }
    return mix(hash(JSON.stringify(areas)), hits);
  };
});
