//! Embeds the engine with a small class hierarchy, a value class and a self-binding object.
//!
//! Run it with `cargo run -p hidden-class-vm --example embedding`.

use std::rc::Rc;

use hidden_class_vm::embed::{
    Accessor, ClassBuilder, Context, HostClass, Member, Result, SelfBinding, Value, ValueClass, Visitor,
    declare,
};
use hidden_class_vm::{Engine, Options};

/// A value class: a script holds just the number, and overloads still tell it from one.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Count(i32);
declare!(value class Count { Member::from_getter("n", |count: &Count| count.0) });

impl ValueClass for Count {
    type Field = i32;

    fn into_field(self) -> i32 {
        self.0
    }

    fn from_field(n: i32) -> Self {
        Self(n)
    }
}

struct Animal {
    name: String,
    /// A script's function, which may well refer to this animal.
    on_meal: Value,
}
declare!(class Animal);

impl HostClass for Animal {
    fn trace(&self, visitor: &mut Visitor<'_>) {
        visitor.visit(&self.on_meal);
    }
}

impl Animal {
    fn new(name: String) -> Self {
        Self { name, on_meal: Value::UNDEFINED }
    }
}

struct Dog {
    animal: Animal,
}
declare!(class Dog extends Animal as animal);
impl HostClass for Dog {}

struct Schema {
    id: u64,
    columns: Vec<&'static str>,
}

/// A row of a database: its columns are its properties.
struct Row {
    schema: Rc<Schema>,
    cells: Vec<f64>,
}
declare!(final class Row);
impl HostClass for Row {}

impl SelfBinding for Row {
    fn layout(&self) -> u64 {
        self.schema.id
    }

    /// The search is done once for each schema and name.
    fn bind(&self, name: &str) -> Option<Accessor> {
        let column = self.schema.columns.iter().position(|&column| column == name)?;
        let accessor = Accessor::new(move |row: &Row| row.cells[column]);
        Some(accessor.with_setter(move |row: &mut Row, cell: f64| row.cells[column] = cell))
    }

    fn keys(&self) -> Vec<String> {
        self.schema.columns.iter().map(|&column| column.into()).collect()
    }
}

fn define_classes(cx: &mut Context<'_>) -> Result<()> {
    let count = ClassBuilder::<Count>::new()
        .method("plus", |count: &Count, n: i32| count.0.saturating_add(n))
        .method("plus", |count: &Count, other: &Count| Count(count.0.saturating_add(other.0)));
    cx.define_class(count)?;

    let animal = ClassBuilder::<Animal>::new()
        .constructor(Animal::new)
        .field("name", |animal: &Animal| animal.name.clone())
        .mutable_field("onMeal", |a: &Animal| a.on_meal.clone(), |a: &mut Animal, f: Value| a.on_meal = f)
        .method("greet", |animal: &Animal, other: &Animal| format!("{} nods at {}", animal.name, other.name))
        .method("feed", |cx: &mut Context<'_>, animal: &Animal, meals: Count| {
            cx.call::<Value>(&animal.on_meal, (), (meals,))
        });
    cx.define_class(animal)?;

    let dog = ClassBuilder::<Dog>::new()
        .constructor(|name: String| Dog { animal: Animal::new(name) })
        .method("greet", |dog: &Dog, other: &Dog| {
            format!("{} sniffs {}", dog.animal.name, other.animal.name)
        });
    cx.define_class(dog)?;

    cx.define_class(ClassBuilder::<Row>::new().self_binding())?;
    let schema = Rc::new(Schema { id: 1, columns: vec!["age", "weight"] });
    cx.define_function("query", move || {
        Vec::from([[3.0, 20.5], [7.0, 4.0]].map(|cells| Row { schema: schema.clone(), cells: cells.into() }))
    })
}

const SCRIPT: &str = r#"
    class Puppy extends Dog {
        greet(other) { return super.greet(other) + ", twice"; }
    }
    const [cat, rex, bit] = [new Animal("Tom"), new Dog("Rex"), new Puppy("Bit")];
    print(rex.greet(cat));
    print(bit.greet(rex));
    print(bit instanceof Animal, cat instanceof Dog);

    bit.onMeal = (meals) => `${bit.name} has had ${meals.plus(Count(1))}`;
    print(bit.feed(Count(2)));
    try { Count(1).plus("2"); } catch (error) { print(error.message); }

    const rows = query();
    rows[0].weight += 1;
    print(JSON.stringify(rows));
    ({ greeting: bit.greet(cat), total: Count(2).plus(Count(3)), heaviest: rows[0] });
"#;

fn main() -> Result<()> {
    let mut engine = Engine::new(Options::default(), std::io::stdout());
    let mut cx = engine.context();
    define_classes(&mut cx)?;

    let summary: Value = cx.eval("zoo.js", SCRIPT)?;
    assert_eq!(cx.get::<String>(&summary, "greeting")?, "Bit nods at Tom, twice");
    assert_eq!(cx.property("total").get::<Count>(&mut cx, &summary)?, Count(5));
    let heaviest = cx.get(&summary, "heaviest")?;
    assert_eq!(cx.borrow(&heaviest, |row: &Row| row.cells.clone())?, [3.0, 21.5]);
    Ok(())
}
