#!/usr/bin/env hcjs
exports.Shape = class Shape {
  #side;
  constructor(side) { if ((this.#side = side) < 0) throw new RangeError(`negative in ${__dirname}`); }
  get area() { return this.#side ** 2; }
};
return;
