//! Rust types as classes.

use std::sync::atomic::{AtomicBool, Ordering};

use hidden_class_meta::{Class, Declared, Instance, Member, Reason, Registry, declare};

trait Named {
    fn name(&self) -> &str;
}
trait Pet: Named {}
declare!(interface Named { Member::from_method("name", [], |named: &(dyn Named + 'static)| named.name().to_owned()) });
declare!(interface Pet extends Named);

#[derive(Default)]
struct Animal {
    legs: u32,
}
#[derive(Default)]
struct Dog(Animal);
#[derive(Default)]
struct Puppy(Dog);
struct Cat(Animal);
declare!(abstract class Animal implements Named { Member::from_getter("legs", |animal: &Animal| animal.legs) });
declare!(class Dog extends Animal as 0 implements Pet, Named);
declare!(final class Puppy extends Dog as 0);
declare!(class Cat extends Animal as 0);

impl Named for Animal {
    fn name(&self) -> &str {
        "animal"
    }
}
impl Named for Dog {
    fn name(&self) -> &str {
        "dog"
    }
}
impl Pet for Dog {}

#[derive(Debug, PartialEq)]
struct Count(i32);
declare!(value class Count {
    Member::from_getter("n", |count: &Count| count.0),
    Member::from_constructor(["n"], |n: &i32| Count(*n)),
    Member::from_method("plus", ["n"], |count: &Count, n: &i32| Count(count.0 + n)),
    Member::from_method("plus", ["other"], |count: &Count, other: &Count| Count(count.0 + other.0)),
} with Count::class().id(), "a note");

fn refusal<T: Declared + ?Sized>() -> Reason {
    T::validate().unwrap_err().reason().clone()
}

#[test]
fn casts_follow_the_hierarchy() {
    let mut puppy: Box<dyn Instance> = Box::new(Puppy::default());
    puppy.cast_mut::<Animal>().unwrap().legs = 4;
    assert_eq!(puppy.cast::<Dog>().unwrap().0.legs, 4);
    assert_eq!(puppy.cast::<dyn Named>().unwrap().name(), "dog");
    assert_eq!(puppy.cast::<dyn Instance>().unwrap().class(), Puppy::class());
    assert!(puppy.cast_mut::<dyn Pet>().is_some() && puppy.cast_mut::<Cat>().is_none());
    assert_eq!(puppy.downcast::<Dog>().err().unwrap().downcast::<Puppy>().unwrap().0.0.legs, 4);

    let cat: &dyn Instance = &Cat(Animal::default());
    assert_eq!(cat.cast::<dyn Named>().unwrap().name(), "animal");
    assert!(cat.cast::<dyn Pet>().is_none() && cat.cast::<Dog>().is_none());
}

#[test]
fn make_builds_a_default_or_says_why_not() {
    assert_eq!(Puppy::class().make().unwrap().class(), Puppy::class());
    assert_eq!(i32::class().make().unwrap().cast(), Some(&0));
    assert_eq!(Cat::class().make().unwrap_err().reason(), &Reason::NoDefault);
    for class in [Animal::class(), <dyn Pet>::class(), Class::root()] {
        assert_eq!(class.make().unwrap_err().reason(), &Reason::Abstract);
    }
}

#[test]
fn registering_a_type_lists_its_supertypes() {
    let mut registry = Registry::new();
    registry.register(Puppy::class()).unwrap();
    assert_eq!(format!("{:?}", registry.descendants(<dyn Pet>::class()).unwrap()), "[Dog, Puppy]");
    assert_eq!(format!("{:?}", Puppy::class().ancestors()), "[Any, Animal, Dog]");
}

#[test]
fn reflection_shows_and_calls_what_was_declared() {
    let class = Count::validate().unwrap();
    assert_eq!(
        format!("{:?}", class.members()),
        "[n: i32, new(n: i32) -> Count, plus(n: i32) -> Count, plus(other: Count) -> Count]"
    );
    assert_eq!((class.extension(), class.extension()), (Some(&class.id()), Some(&"a note")));
    let [n, new, plus_int, plus_count] = class.members() else { panic!("four members") };
    let two = new.call(&[&2]).unwrap();
    assert_eq!(plus_int.call(&[&*two, &3]).unwrap().cast(), Some(&Count(5)));
    assert_eq!(n.call(&[&*plus_count.call(&[&*two, &*two]).unwrap()]).unwrap().cast(), Some(&4));

    let message = |member: &Member, arguments| member.call(arguments).unwrap_err().to_string();
    assert_eq!(
        message(plus_count, &[&Count(1), &1]),
        "`plus` needs `Count` for `other`, and was given `i32`"
    );
    assert_eq!(message(n, &[&1.5]), "`n` needs `Count` for `self`, and was given `f64`");
    assert_eq!(message(new, &[]), "`new` was given 0 argument(s), and takes 1");
    assert_eq!(message(&Member::method("bare"), &[]), "`bare` has no Rust function to call");

    let (owner, name) = Puppy::class().members_named("name")[0];
    assert_eq!(owner, <dyn Named>::class());
    assert_eq!(name.call(&[&Puppy::default()]).unwrap().cast::<String>().unwrap(), "dog");
}

#[test]
fn each_instance_of_a_generic_type_has_a_class() {
    #[derive(Default)]
    struct Pair<A, B>(A, B);
    declare!(class Pair<i32, Dog>);
    declare!(class Pair<bool, bool>);
    let class = Pair::<i32, Dog>::class();
    assert_eq!(format!("{class} {:?}", class.type_arguments()), "Pair<i32, Dog> [i32, Dog]");
    assert!(class.is_generic_instance() && class != Pair::<bool, bool>::class());
}

#[test]
fn bad_declarations_are_refused() {
    struct Pup(Puppy);
    declare!(class Pup extends Puppy as 0);
    assert_eq!(refusal::<Pup>(), Reason::FinalParent("Puppy".into()));

    trait Hen {}
    trait Egg {}
    declare!(interface Hen extends Egg);
    declare!(interface Egg extends Hen);
    struct Chick;
    impl Egg for Chick {}
    declare!(class Chick implements Egg);
    assert_eq!(refusal::<Chick>(), Reason::Cycle);

    struct Rock;
    impl Pet for Rock {}
    impl Named for Rock {
        fn name(&self) -> &str {
            "rock"
        }
    }
    declare!(class Rock implements Pet);
    assert_eq!(refusal::<Rock>(), Reason::MissingInterface("Named".into()));

    struct Empty;
    declare!(value class Empty);
    assert_eq!(refusal::<Empty>(), Reason::ValueFieldCount(0));
}

#[test]
fn a_description_that_panics_is_run_again() {
    static TRIED: AtomicBool = AtomicBool::new(false);
    struct Flaky;
    declare!(class Flaky {} with if TRIED.swap(true, Ordering::Relaxed) { 1_u8 } else { panic!("first try") });
    assert!(std::panic::catch_unwind(Flaky::validate).is_err());
    assert_eq!(Flaky::class().extension(), Some(&1_u8));
}
