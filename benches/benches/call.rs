//! A warm overloaded call with two arguments, through a call site and as a plain `dyn Fn`.
//!
//! Run it with `cargo bench -p hidden-class-benches --bench call`. `N` is the number of combinations of
//! argument classes, each of which has an overload and machine code of its own. Both sides call the same
//! targets with the same operands in the same order, and `dyn_fn` is told beforehand which target is whose.
//! In `call` the order is random; in `call_cyclic` it repeats, so that the processor predicts every target.

mod random;

use std::hint::black_box;
use std::rc::Rc;

use criterion::{BenchmarkId, Criterion, Throughput};
use hidden_class::binder::{BindError, ClassBinder, Reflective, Target, type_key};
use hidden_class::ic::call::{Language, TypeKey, Verb};
use hidden_class::meta::{Class, Definition, Member, Registry};
use random::random;

/// Too many for a branch predictor to learn their order.
const CALLS: usize = 65_536;
/// The classes of each argument.
const CLASSES: usize = 6;

/// A tagged value, as an interpreter has them.
#[derive(Clone, Copy)]
struct Value {
    class: TypeKey,
    payload: u64,
}

type Code = Rc<dyn Fn(&Value, &[Value]) -> u64>;

struct Toy;

impl Language for Toy {
    type Value = Value;
    type Name = Rc<str>;
    type Action = Target<Code>;
    type Failure = BindError;

    #[inline]
    fn type_of(value: &Value) -> TypeKey {
        value.class
    }
}

impl Reflective for Toy {
    type Code = Code;
    type Context = [Class];

    fn class_of(classes: &[Class], value: &Value) -> Class {
        classes.iter().find(|class| type_key(class) == value.class).expect("it has been defined").clone()
    }

    fn identity() -> Code {
        Rc::new(|receiver, _| receiver.payload)
    }
}

fn target<const N: u64>() -> Code {
    Rc::new(|receiver, arguments| receiver.payload + arguments[0].payload * N + arguments[1].payload)
}

macro_rules! targets {
    ($($n:literal)*) => { [$(target::<$n>()),*] };
}

fn measure(criterion: &mut Criterion, name: &str, combinations: usize, order: impl Iterator<Item = usize>) {
    let targets =
        targets!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);
    let mut registry = Registry::new();
    let define = |n| registry.define(Definition::class(format!("Class{n}"))).expect("the class is valid");
    let classes: Vec<_> = (0..=CLASSES).map(define).collect();
    let binder = ClassBinder::<Toy>::new();
    let overload = |(n, code): (usize, &Code)| {
        let [receiver, a, b] = [CLASSES, n / CLASSES, n % CLASSES].map(|index| &classes[index]);
        binder.add_member(receiver, Member::method("meet").parameter("a", a).parameter("b", b), code.clone());
        ([receiver, a, b].map(|class| Value { class: type_key(class), payload: n as u64 + 1 }), code.clone())
    };
    let cases: Vec<_> = targets.iter().enumerate().map(overload).collect();
    let order: Vec<_> = order.take(CALLS).map(|n| &cases[n % combinations]).collect();

    let (site, binder) = (binder.site(Verb::Invoke("meet".into())), binder.with(&classes));
    let through_site = || {
        let (site, mut sum) = (black_box(&site), 0);
        for ([receiver, arguments @ ..], _) in &order {
            let rule = site.bind(receiver, arguments, &binder);
            sum += match rule.outcome() {
                Ok(target) if target.conversions().is_empty() => target.code()(receiver, arguments),
                _ => unreachable!("each combination has an overload of its own"),
            };
        }
        sum
    };
    let directly = || {
        let mut sum = 0;
        for ([receiver, arguments @ ..], code) in black_box(&order) {
            sum += code(receiver, arguments);
        }
        sum
    };
    assert_eq!(through_site(), directly());

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(CALLS as u64));
    group.bench_function(BenchmarkId::new("site", combinations), |bencher| bencher.iter(through_site));
    group.bench_function(BenchmarkId::new("dyn_fn", combinations), |bencher| bencher.iter(directly));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for combinations in [1, 4, 32] {
        measure(&mut criterion, "call", combinations, random());
    }
    for combinations in [4, 32] {
        measure(&mut criterion, "call_cyclic", combinations, 0..);
    }
    criterion.final_summary();
}
