// A game's entities, whose 24 classes are built from random mixins. An operation is one entity's turn.
kernel("mixins", 10000, (n) => {
  class Entity {
    constructor(id) { this.id = id; this.age = 0; }
    update(world) { this.age++; }
    get score() { return this.id & 7; }
  }
  const mixins = [
    (Base) => class extends Base {
      x = 0; speed = 1 + rand(3);
      update(world) { super.update(world); this.x = (this.x + this.speed) % world.width; }
    },
    (Base) => class extends Base {
      health = 100;
      hurt(damage) { this.health = this.health > damage ? this.health - damage : 100; }
      get score() { return super.score + this.health; }
    },
    (Base) => class extends Base {
      constructor(id) { super(id); this.shield = rand(5); }
      update(world) { if (this.shield < 5) this.shield++; super.update(world); }
    },
    (Base) => class extends Base {
      coins = 0;
      update(world) { super.update(world); if (this.x > 50) this.coins = (this.coins + 1) & 63; }
      get score() { return super.score + this.coins; }
    },
    (Base) => {
      class Burning extends Base {}
      Object.assign(Burning.prototype, { flammable: true, burn() { this.hurt?.(3); } });
      return Burning;
    },
  ];
  const classes = times(24, () => mixins.reduce((Base, mixin) => (rand(2) ? mixin(Base) : Base), Entity));
  const entities = times(n, (id) => new (pick(classes))(id)), world = { width: 100 };
  return () => {
    let sum = 0;
    for (const entity of entities) {
      entity.update(world);
      if (entity.flammable && !entity.shield) entity.burn();
      sum = mix(sum, entity.score);
    }
    return sum;
  };
});
