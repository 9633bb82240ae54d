class Base {
  get size() { return new.target; }
  static [key]() { return Base; }
}
class Written extends Base {
  constructor(x) { if (x) super(x); this.x = x; this.y = x; }
  m() { return super.m(); }
}
class Implied extends Base {}
