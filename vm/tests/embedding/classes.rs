//! Rust types as classes.

use hidden_class_vm::embed::{
    ClassBuilder, Context, Exception, HostClass, Member, Result, Value, ValueClass, declare,
};

use crate::{check, engine, in_every_mode, message};

struct Animal {
    age: i32,
}
declare!(class Animal);
impl HostClass for Animal {}

struct Dog {
    animal: Animal,
}
declare!(class Dog extends Animal as animal);
impl HostClass for Dog {}

#[derive(Clone, Debug, PartialEq)]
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

fn define(cx: &mut Context<'_>) -> Result<()> {
    let animal = ClassBuilder::<Animal>::new()
        .constructor(|age: Option<i32>| Animal { age: age.unwrap_or(0) })
        .constructor(|age: String| Ok(Animal { age: age.parse().map_err(Exception::error)? }))
        .conversion(|young: bool| Animal { age: if young { 1 } else { 9 } })
        .mutable_field("age", |animal: &Animal| animal.age, |animal: &mut Animal, age: i32| animal.age = age)
        .field("legs", |_: &Animal| 4)
        .method("speak", |_: &Animal| "...")
        .method("eat", |_: &Animal, _: i32| "int")
        .method("eat", |_: &Animal, _: f64| "float")
        .method("eat", |_: &Animal, _: Vec<Value>| "list")
        .method("eat", |_: &Animal, _: Value| "any")
        .method("meet", |_: &Animal, other: &Animal| format!("animal of {}", other.age))
        .method("race", |_: &Animal, _: &Dog, _: &Animal| ())
        .method("race", |_: &Animal, _: &Animal, _: &Dog| ())
        .method("sum", |cx: &mut Context<'_>, _: &Animal, a: &Animal, b: &Animal| {
            cx.collect_garbage().map(|()| a.age + b.age)
        })
        .method("swap", |a: &mut Animal, b: &mut Animal| std::mem::swap(a, b))
        .method("during", |cx: &mut Context<'_>, _: &mut Animal, f: Value| cx.call::<Value>(&f, (), ()));
    let dog = ClassBuilder::<Dog>::new()
        .constructor(|age: i32| Dog { animal: Animal { age } })
        .method("speak", |_: &Dog| "woof")
        .method("meet", |_: &Dog, _: &Dog| "dog");
    let count = ClassBuilder::<Count>::new()
        .method("plus", |count: &Count, n: i32| count.0 + n)
        .method("plus", |count: Count, other: Count| Count(count.0 + other.0));
    cx.define_class(animal)?;
    cx.define_class(dog)?;
    cx.define_class(count)?;
    cx.eval("", "var cat = new Animal(3), rex = new Dog(5)")
}

#[test]
fn overloads_are_chosen_by_the_classes_of_the_arguments() {
    in_every_mode(|cx| {
        define(cx)?;
        check(
            cx,
            &[
                ("[new Animal().age, new Animal(2).age, new Animal('7').age]", "0,2,7"),
                ("new Animal('x')", "Error: invalid digit found in string"),
                (
                    "[1, 1.5, 0.5 + 0.5, [], 'a', null, rex].map((x) => rex.eat(x))",
                    "int,float,int,list,any,any,any",
                ),
                ("[cat.meet(rex), rex.meet(cat), rex.meet(rex)]", "animal of 5,animal of 3,dog"),
                ("[rex.meet(true), cat.sum(true, false)]", "animal of 1,10"),
                (
                    "rex.meet(1)",
                    "TypeError: `Dog.meet(i32)` matches no overload; candidates: `Dog.meet(a: Dog) -> Any`, \
                     `Animal.meet(a: Animal) -> Any`",
                ),
                (
                    "cat.race(rex, rex)",
                    "TypeError: `Animal.race(Dog, Dog)` is ambiguous; candidates: \
                     `Animal.race(a: Dog, b: Animal) -> Any`, `Animal.race(a: Animal, b: Dog) -> Any`",
                ),
            ],
        );
        Ok(())
    });
}

#[test]
fn scripts_subclass_and_inherit() {
    in_every_mode(|cx| {
        define(cx)?;
        let source = "class Pug extends Dog { #toy = 'ball'; constructor() { super(1) }
            speak() { return super.speak() + this.#toy } } var pug = new Pug(); pug";
        let pug = cx.eval("", source)?;
        check(
            cx,
            &[
                (
                    "[cat.speak(), rex.speak(), pug.speak(), Animal.prototype.speak.call(pug)]",
                    "...,woof,woofball,...",
                ),
                ("[Pug, Dog, Animal, Object].map((c) => pug instanceof c)", "true,true,true,true"),
                (
                    "[cat instanceof Dog, rex instanceof Pug, Object.getPrototypeOf(Dog) === Animal]",
                    "false,false,true",
                ),
                (
                    "(pug.age += 10, pug.own = 1, [pug.age, pug.legs, Object.keys(pug), rex.meet(pug)])",
                    "11,4,own,dog",
                ),
                ("[Dog.name, Dog.length, pug.constructor.name]", "Dog,1,Pug"),
            ],
        );
        assert_eq!(cx.borrow_mut(&pug, |animal: &mut Animal| std::mem::replace(&mut animal.age, 2))?, 11);
        assert_eq!(cx.borrow(&pug, |dog: &Dog| dog.animal.age)?, 2);
        Ok(())
    });
}

#[test]
fn a_wrong_receiver_or_borrow_is_a_type_error() {
    in_every_mode(|cx| {
        define(cx)?;
        cx.define_function("walk", |dog: &Dog| dog.animal.age)?;
        let in_use = "TypeError: This `Animal` is in use by a running call";
        check(
            cx,
            &[
                ("Dog.prototype.speak.call(cat)", "TypeError: `Animal.speak()` needs `Dog` as its receiver"),
                ("Animal.prototype.age", "TypeError: `Object.age` needs `Animal` as its receiver"),
                ("new Proxy(rex, {}).speak()", "TypeError: `Proxy.speak()` needs `Dog` as its receiver"),
                (
                    "Reflect.construct(Animal, [], Dog).speak()",
                    "TypeError: `Animal.speak()` needs `Dog` as its receiver",
                ),
                ("Dog(1)", "TypeError: Class constructor Dog cannot be invoked without 'new'"),
                (
                    "cat.age = 'old'",
                    "TypeError: `Animal.age = String` matches no overload; candidates: `mut Animal.age: i32`",
                ),
                ("walk(cat)", "TypeError: Expected `Dog`, and got an instance of Animal"),
                ("walk({})", "TypeError: Expected `Dog`, and got an object"),
                ("cat.swap(cat)", in_use),
                ("cat.during(() => cat.age)", in_use),
                ("(cat.swap(rex), [cat.age, rex.age, cat.during(() => rex.age)])", "5,3,3"),
            ],
        );
        Ok(())
    });
}

#[test]
fn a_value_class_is_a_type_of_its_own() {
    in_every_mode(|cx| {
        define(cx)?;
        cx.define_function("bump", |count: &mut Count| count.0 += 1)?;
        check(
            cx,
            &[
                (
                    "[Count(2).plus(3), Count(2).plus(Count(3)), Count(5) === Count(2).plus(Count(3))]",
                    "5,Count(n=5),true",
                ),
                ("[Count(2).n, Count(2) instanceof Count, Meta.classOf(Count(2)).isValue]", "2,true,true"),
                ("Count('two')", "TypeError: Expected a number, and got 'two'"),
                ("bump(Count(1))", "TypeError: `Count` is a value class, and cannot change"),
            ],
        );
        assert_eq!(cx.eval::<Count>("", "Count(4)")?, Count(4));
        let other = cx.eval::<Count>("", "Meta.valueClass('Other', { fields: ['n'] })(4)");
        assert_eq!(message(other), "TypeError: Expected `Count`, and got an instance of Other");
        Ok(())
    });
}

#[test]
fn a_faulty_definition_is_refused() {
    let mut engine = engine();
    let cx = &mut engine.context();
    assert_eq!(message(cx.value(Count(1))), "TypeError: `Count` has not been defined in this engine");
    assert_eq!(
        message(cx.define_class(ClassBuilder::<Dog>::new())),
        "TypeError: `Dog` needs `Animal` to be defined first"
    );
    assert_eq!(
        message(cx.define_class(ClassBuilder::<Count>::new().constructor(Count))),
        "TypeError: `Count` is a value class, so it cannot have constructors or bind itself"
    );
    let new = ClassBuilder::<Animal>::new;
    for (builder, complaint) in [
        (new().method("m", |_: &Dog| ()), "must be the first parameter of `m`"),
        (new().method("m", || ()), "must be the first parameter of `m`"),
        (
            new().method("m", |_: &Animal, _: u32| ()).method("m", |_: &Animal, _: f64| ()),
            "has `m(a: f64) -> Any` twice",
        ),
        (
            new().method("m", |_: &Animal| ()).field("m", |_: &Animal| ()),
            "has a field and a method named `m`",
        ),
        (new().field("m", |_: &Animal, _: i32| ()), "needs an accessor of `m` to take 1 parameter(s)"),
        (new().method("constructor", |_: &Animal| ()), "cannot have a member named `constructor`"),
        (new().conversion(|| Animal { age: 0 }), "has a conversion that does not take one parameter"),
    ] {
        assert_eq!(message(cx.define_class(builder)), format!("TypeError: `Animal` {complaint}"));
    }
    cx.define_class(new()).unwrap();
    assert_eq!(message(cx.define_class(new())), "TypeError: `Animal` has been defined already");
    check(cx, &[("new Animal()", "TypeError: `Animal.new()` does not exist")]);
}

#[derive(Clone)]
struct Meters(f64);
declare!(class Meters);
impl HostClass for Meters {}

#[test]
fn a_conversion_from_a_number_takes_whole_ones_too() {
    in_every_mode(|cx| {
        let meters = ClassBuilder::<Meters>::new().conversion(Meters).constructor(Meters);
        cx.define_class(meters.method("plus", |a: &Meters, b: &Meters| a.0 + b.0))?;
        check(cx, &[("[new Meters(1).plus(1.5), new Meters(1).plus(2)]", "2.5,3")]);
        Ok(())
    });
}

#[test]
fn a_setter_of_the_global_gets_a_class_that_works() {
    in_every_mode(|cx| {
        cx.eval::<()>(
            "",
            "var made; Object.defineProperty(globalThis, 'Meters', { set(C) { made = new C(2) } })",
        )?;
        cx.define_class(ClassBuilder::<Meters>::new().constructor(Meters))?;
        let made = cx.global("made")?;
        assert_eq!(cx.borrow(&made, |meters: &Meters| meters.0)?, 2.0);
        Ok(())
    });
}
