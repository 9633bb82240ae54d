//! The ready-made binder: which member it picks, what it says when it cannot, and how often it is asked.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hidden_class::binder::{
    BindError, ClassBinder, Conversion, Mismatch, Reflective, Target, static_type, type_key,
};
use hidden_class::ic::call::{Binder, CallSite, Language, Operation, Request, Rules, TypeKey, Verb};
use hidden_class::meta::{Class, Declared, Definition, Member, Registry, Type};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[derive(Clone)]
enum Value {
    Instance(Class),
    Class(Class),
}

/// Code is a label.
struct Toy;

impl Language for Toy {
    type Value = Value;
    type Name = Rc<str>;
    type Action = Target<&'static str>;
    type Failure = BindError;

    fn type_of(value: &Value) -> TypeKey {
        match value {
            Value::Instance(class) => type_key(class),
            Value::Class(class) => TypeKey::new(!class.id().to_bits()),
        }
    }
}

/// What the binder has asked to be loaded.
type Log = RefCell<Vec<String>>;

impl Reflective for Toy {
    type Code = &'static str;
    type Context = Log;

    fn class_of(_: &Log, value: &Value) -> Class {
        if let Value::Instance(class) = value { class.clone() } else { Class::root().clone() }
    }

    fn identity() -> &'static str {
        "itself"
    }

    fn as_class(_: &Log, value: &Value) -> Option<Class> {
        if let Value::Class(class) = value { Some(class.clone()) } else { None }
    }

    fn load(log: &Log, class: &Class, name: &str) -> Vec<(Member, &'static str)> {
        if class.name() != "Animal" || !name.starts_with("lazy") {
            return Vec::new();
        }
        log.borrow_mut().push(name.into());
        vec![(Member::method(name), "loaded")]
    }
}

struct World {
    registry: Registry,
    classes: Vec<Class>,
    binder: ClassBinder<Toy>,
    log: Log,
    bindings: Cell<usize>,
}

fn method(name: &str, parameters: &[&str], code: &'static str) -> Member {
    let ty = |name| match name {
        "i32" => Type::of::<i32>(),
        "f64" => Type::of::<f64>(),
        "Any" => Class::root().into(),
        name => Type::from(name),
    };
    parameters.iter().fold(Member::method(name), |member, name| member.parameter("x", ty(name))).with(code)
}

impl World {
    fn new(capacity: usize) -> Self {
        let animal = [
            Member::field("age", Type::of::<f64>()).mutable().with("age"),
            Member::field("legs", Type::of::<i32>()).with("legs"),
            Member::method("unwritten"),
            method("speak", &[], "animal speaks"),
            method("meet", &["Animal"], "meets animal"),
            method("meet", &["Dog"], "meets dog"),
            method("race", &["Dog", "Animal"], "dog first"),
            method("race", &["Animal", "Dog"], "dog second"),
            method("race", &["Animal", "Animal"], "no dog"),
            method("eat", &["Any"], "eats anything"),
            method("eat", &["f64"], "eats a weight"),
            method("adopt", &["Pet"], "adopts pet"),
            method("adopt", &["Animal"], "adopts animal"),
        ];
        let count = [
            Member::field("n", Type::of::<i32>()),
            Member::constructor().parameter("n", Type::of::<i32>()).with("new count"),
            method("plus", &["i32"], "plus int"),
            method("plus", &["Count"], "plus count"),
            method("-", &[], "negate"),
            method("-", &["Count"], "subtract"),
            method("()", &[], "call"),
            method("[]", &["i32"], "get index"),
            method("[]=", &["i32", "Any"], "set index"),
            method("delete[]", &["i32"], "delete index"),
        ];
        let mut registry = Registry::new();
        let classes = registry.define_all([
            Definition::interface("Pet"),
            animal.into_iter().fold(Definition::class("Animal").abstract_(), Definition::member),
            Definition::class("Dog").extends("Animal").implements("Pet").member(method(
                "speak",
                &[],
                "barks",
            )),
            Definition::class("Pug").extends("Dog"),
            Definition::class("Cat").extends("Animal"),
            count.into_iter().fold(Definition::value("Count"), Definition::member),
        ]);
        let mut classes = classes.unwrap();
        classes.extend([i32::class(), f64::class(), String::class()].map(Class::clone));
        let binder = ClassBinder::with_rules(Rules::with_capacity(capacity));
        Self { registry, classes, binder, log: Log::default(), bindings: Cell::new(0) }
    }

    fn class(&self, name: &str) -> &Class {
        self.classes.iter().find(|class| class.name() == name).unwrap()
    }

    /// The code that runs, after that of the conversions; or else the error.
    fn run(&self, site: &CallSite<Toy>, operands: &[&str]) -> Result<String, BindError> {
        let value = |name: &&str| match name.strip_prefix("class ") {
            Some(name) => Value::Class(self.class(name).clone()),
            None => Value::Instance(self.class(name).clone()),
        };
        let (operands, mut ran): (Vec<_>, _) = (operands.iter().map(value).collect(), Vec::new());
        let counting = |request: &Request<'_, Toy>| {
            self.bindings.set(self.bindings.get() + 1);
            self.binder.with(&self.log).bind(request)
        };
        let rule = site.bind(&operands[0], &operands[1..], &counting);
        rule.outcome().map_err(BindError::clone)?.call(
            &operands[0],
            &operands[1..],
            |&code, receiver, _| {
                ran.push(code);
                Ok(receiver.clone())
            },
        )?;
        Ok(ran.join(", "))
    }

    fn once(&self, operation: impl Into<Operation<Rc<str>>>, operands: &[&str]) -> String {
        self.run(&self.binder.site(operation), operands).unwrap_or_else(|error| error.to_string())
    }
}

fn invoke(name: &str) -> Verb<Rc<str>> {
    Verb::Invoke(name.into())
}

#[test]
fn the_most_specific_overload_wins() {
    let world = World::new(100);
    for (name, operands, expected) in [
        ("speak", &["Cat"][..], "animal speaks"),
        ("speak", &["Pug"], "barks"),
        ("meet", &["Cat", "Cat"], "meets animal"),
        ("meet", &["Cat", "Pug"], "meets dog"),
        ("race", &["Cat", "Pug", "Cat"], "dog first"),
        ("race", &["Cat", "Cat", "Dog"], "dog second"),
        ("race", &["Cat", "Cat", "Cat"], "no dog"),
        ("plus", &["Count", "i32"], "plus int"),
        ("plus", &["Count", "Count"], "plus count"),
    ] {
        assert_eq!(world.once(invoke(name), operands), expected);
    }
}

#[test]
fn every_operation_finds_its_member() {
    let world = World::new(100);
    for (verb, operands, expected) in [
        (Verb::Get("legs".into()), &["Pug"][..], "legs"),
        (Verb::Set("age".into()), &["Pug", "f64"], "age"),
        (Verb::Unary("-".into()), &["Count"], "negate"),
        (Verb::Binary("-".into()), &["Count", "Count"], "subtract"),
        (Verb::Call, &["Count"], "call"),
        (Verb::Construct, &["class Count", "i32"], "new count"),
        (Verb::GetIndex, &["Count", "i32"], "get index"),
        (Verb::SetIndex, &["Count", "i32", "Cat"], "set index"),
        (Verb::DeleteIndex, &["Count", "i32"], "delete index"),
        (Verb::Convert(static_type(world.class("Pet"))), &["Pug"], "itself"),
    ] {
        assert_eq!(world.once(verb, operands), expected);
    }
}

#[test]
fn errors_name_the_cause_and_the_candidates() {
    let world = World::new(100);
    for (verb, operands, expected) in [
        (
            invoke("plus"),
            &["Count", "String"][..],
            "`Count.plus(String)` matches no overload; candidates: `Count.plus(x: i32) -> Any`, \
             `Count.plus(x: Count) -> Any`",
        ),
        (
            invoke("race"),
            &["Cat", "Dog", "Pug"],
            "`Cat.race(Dog, Pug)` is ambiguous; candidates: `Animal.race(x: Dog, x: Animal) -> Any`, \
             `Animal.race(x: Animal, x: Dog) -> Any`",
        ),
        (invoke("fly"), &["Cat"], "`Cat.fly()` does not exist"),
        (invoke("legs"), &["Cat"], "`Cat.legs()` does not exist; candidates: `Animal.legs: i32`"),
        (
            invoke("unwritten"),
            &["Cat"],
            "`Cat.unwritten()` binds to a member that has no code; candidates: `Animal.unwritten() -> Any`",
        ),
        (Verb::Set("legs".into()), &["Cat", "i32"], "`Cat.legs = i32` assigns a field that is not mutable"),
        (
            Verb::Set("age".into()),
            &["Cat", "Cat"],
            "`Cat.age = Cat` matches no overload; candidates: `mut Animal.age: f64`",
        ),
        (Verb::Delete("age".into()), &["Cat"], "`Cat.age` cannot be deleted"),
        (Verb::Construct, &["class Animal"], "`Animal.new()` needs a class that is not abstract"),
        (Verb::Construct, &["Count", "i32"], "`Count.new(i32)` needs a class that is not abstract"),
        (Verb::Convert(static_type(world.class("Pet"))), &["Cat"], "`Cat as Pet` has no conversion"),
    ] {
        assert_eq!(world.once(verb, operands), expected);
    }
    let error = world.run(&world.binder.site(invoke("adopt")), &["Cat", "Dog"]).unwrap_err();
    assert_eq!((error.reason(), error.candidates().len()), (&Mismatch::Ambiguous, 2));
}

#[test]
fn a_declared_type_binds_in_place_of_the_class() {
    let world = World::new(100);
    let declared =
        |name, operand, ty| Operation::new(invoke(name)).declare(operand, static_type(world.class(ty)));
    assert_eq!(world.once(invoke("meet"), &["Cat", "Pug"]), "meets dog");
    assert_eq!(world.once(declared("meet", 1, "Animal"), &["Cat", "Pug"]), "meets animal");
    assert_eq!(world.once(declared("adopt", 1, "Pet"), &["Cat", "Dog"]), "adopts pet");
    assert_eq!(world.once(declared("speak", 0, "Animal"), &["Dog"]), "animal speaks");
    assert_eq!(
        world.once(declared("meet", 1, "Dog"), &["Cat", "Cat"]),
        "`Cat.meet(Cat)` needs `Dog` as argument 1"
    );
}

#[test]
fn declared_conversions_apply() {
    let world = World::new(100);
    let add =
        |from, to, conversion| world.binder.add_conversion(world.class(from), world.class(to), conversion);
    assert_eq!(world.once(invoke("eat"), &["Cat", "i32"]), "eats anything");
    add("i32", "f64", Conversion::Free);
    assert_eq!(world.once(invoke("eat"), &["Cat", "i32"]), "eats a weight");

    add("i32", "Count", Conversion::Implicit("wrap"));
    assert_eq!(world.once(Verb::Binary("-".into()), &["Count", "i32"]), "wrap, subtract");
    assert_eq!(world.once(invoke("plus"), &["Count", "i32"]), "plus int");

    add("Count", "f64", Conversion::Explicit("unwrap"));
    assert_eq!(world.once(invoke("eat"), &["Cat", "Count"]), "eats anything");
    assert_eq!(world.once(Verb::Convert(static_type(f64::class())), &["Count"]), "unwrap");

    add("Animal", "f64", Conversion::Implicit("weigh animal"));
    add("Dog", "f64", Conversion::Implicit("weigh dog"));
    assert_eq!(world.once(Verb::Set("age".into()), &["Cat", "Pug"]), "weigh dog, age");

    add("String", "Cat", Conversion::Implicit("name a cat"));
    add("String", "Pug", Conversion::Implicit("name a pug"));
    assert_eq!(world.once(invoke("meet"), &["Cat", "String"]), "name a pug, meets dog");
    assert_eq!(
        world.once(Verb::Convert(static_type(world.class("Animal"))), &["String"]),
        "`String as Animal` is ambiguous; candidates: `String as Cat`, `String as Pug`"
    );
}

#[test]
fn binds_once_for_each_combination_and_again_after_a_change() {
    let world = World::new(100);
    let [first, second, other] = ["meet", "meet", "speak"].map(|name| world.binder.site(invoke(name)));
    let everyone = |site| {
        for (receiver, argument) in
            (0..12).map(|n| (["Dog", "Pug", "Cat"][n % 3], ["Dog", "Pug", "Cat", "i32"][n / 3]))
        {
            assert_eq!(world.run(site, &[receiver, argument]).is_ok(), argument != "i32");
        }
        world.run(&other, &["Cat"]).unwrap();
        world.bindings.get()
    };
    assert_eq!([everyone(&first), everyone(&first), everyone(&second)], [13; 3]);

    let meet = Member::method("meet").parameter("x", world.class("Dog"));
    world.binder.add_member(world.class("Cat"), meet, "hisses");
    assert_eq!([everyone(&second), everyone(&first)], [25; 2]);
    assert_eq!(world.run(&first, &["Cat", "Pug"]).unwrap(), "hisses");
    assert!(world.binder.remove_members(world.class("Cat"), "meet"));
    assert_eq!(world.run(&first, &["Cat", "Pug"]).unwrap(), "meets dog");

    assert_eq!(world.once(Verb::Construct, &["class Dog"]), "`Dog.new()` does not exist");
    world.binder.add_member(world.class("Dog"), Member::constructor(), "new dog");
    assert_eq!(world.once(Verb::Construct, &["class Dog"]), "new dog");
    assert_eq!(world.once(Verb::Construct, &["class Pug"]), "`Pug.new()` does not exist");
}

#[test]
fn members_are_loaded_by_name_when_first_needed() {
    let world = World::new(0);
    world.once(invoke("speak"), &["Cat"]);
    assert!(world.log.borrow().is_empty());
    for (name, receiver) in [("lazy_a", "Cat"), ("lazy_a", "Pug"), ("lazy_b", "Cat")] {
        assert_eq!(world.once(invoke(name), &[receiver]), "loaded");
    }
    assert_eq!(*world.log.borrow(), ["lazy_a", "lazy_b"]);
}

#[test]
fn rules_die_with_their_classes_and_keep_none_alive() {
    let mut world = World::new(100_000);
    let site = world.binder.site(invoke("meet"));
    for _ in 0..1000 {
        let stray = Definition::class("Stray").extends(world.class("Cat"));
        let stray = world.registry.define(stray.member(method("meet", &["Stray"], "own"))).unwrap();
        world.binder.add_member(&stray, Member::method("purr"), "purrs");
        let weak = stray.downgrade();
        world.classes.push(stray);
        assert_eq!(world.run(&site, &["Stray", "Stray"]).unwrap(), "own");
        world.classes.pop();
        assert!(weak.upgrade().is_none() && world.binder.rules().len() <= 64);
    }
    world.run(&site, &["Cat", "Cat"]).unwrap();
    world.binder.sweep();
    assert_eq!((world.binder.rules().len(), site.rules().len()), (1, 1));
}

const CLASSES: [&str; 6] = ["Dog", "Pug", "Cat", "Count", "i32", "f64"];
const NAMES: [&str; 4] = ["meet", "eat", "plus", "()"];

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    /// Two worlds get the same changes, and one of them caches nothing.
    #[test]
    fn cached_binding_agrees_with_uncached(
        capacity in prop::sample::select(&[5, 1000]),
        steps in prop::collection::vec((0..8_usize, 0..6_usize, 0..6_usize, 0..40_usize), 1..300),
    ) {
        let worlds = [capacity, 0].map(World::new);
        let verb = |n: usize| if NAMES[n % 4] == "()" { Verb::Call } else { invoke(NAMES[n % 4]) };
        let sites = worlds.each_ref().map(|world| Vec::from_iter((0..8).map(|n| world.binder.site(verb(n)))));
        for (n, a, b, event) in steps {
            let [cached, uncached] = [0, 1].map(|which| {
                let (world, name) = (&worlds[which], NAMES[n % 4]);
                let (first, second) = (world.class(CLASSES[a]), world.class(CLASSES[b]));
                let before = world.run(&sites[which][n], &[CLASSES[a], CLASSES[b]]);
                match event {
                    0..3 => world.binder.add_member(first, Member::method(name).parameter("x", second), CLASSES[event]),
                    3 => drop(world.binder.remove_members(first, name)),
                    4 => world.binder.add_conversion(first, second, Conversion::Implicit(name)),
                    _ => {}
                }
                (before, world.run(&sites[which][n], &[CLASSES[a], CLASSES[b]]))
            });
            prop_assert_eq!(cached, uncached);
        }
    }
}
