//! Models of threads that race to make the classes of declared types, over every interleaving. Loom also
//! checks that each read of a class comes after the write that made it.

#[cfg(not(loom))]
compile_error!("run these with `cargo loom`, and without RUSTFLAGS, which would override its flag");

use std::cell::RefCell;

use hidden_class_meta::{Class, Declared, declare};
use loom::model::Builder;
use loom::thread::spawn;

std::thread_local! {
    /// A model's threads all run on one real thread, so this log does not order them.
    static DESCRIBED: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

fn describe(name: &'static str) -> &'static str {
    DESCRIBED.with_borrow_mut(|log| log.push(name));
    name
}

struct Parent;
struct Left(Parent);
struct Right(Parent);
declare!(class Parent {} with describe("parent"));
declare!(class Left extends Parent as 0 {} with describe("left"));
declare!(class Right extends Parent as 0 {} with describe("right"));

/// Runs both on threads of their own, and checks their results and the log.
fn race<T: 'static>(first: fn() -> T, second: fn() -> T, check: fn(T, T, Vec<&str>)) {
    let mut builder = Builder::new();
    builder.preemption_bound = Some(3);
    builder.check(move || {
        // Under loom, making a static synchronises threads. Real statics are there from the start.
        let _ = [Parent::__declaration(), Left::__declaration(), Right::__declaration()];
        Class::root().members();
        let other = spawn(second);
        check(first(), other.join().unwrap(), DESCRIBED.take());
    });
}

#[test]
fn a_class_is_made_once() {
    race(Left::class, Left::class, |first, second, _| {
        assert_eq!(first, second);
        assert_eq!(first.parent(), Some(Parent::class()));
    });
}

#[test]
fn siblings_get_the_same_parent() {
    race(Left::class, Right::class, |left, right, _| {
        assert_eq!(left.ancestors(), right.ancestors());
        assert!(left.is_subclass_of(Parent::class()) && !left.is_subclass_of(right));
    });
}

#[test]
fn members_are_evaluated_once_and_parents_first() {
    let (left, right) = (|| Left::class().extension::<&str>(), || Right::class().extension::<&str>());
    race(left, right, |left, right, mut log| {
        assert_eq!((left, right), (Some(&"left"), Some(&"right")));
        log[1..].sort_unstable();
        assert_eq!(log, ["parent", "left", "right"]);
    });
}
