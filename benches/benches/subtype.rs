//! Subtype checks, beside `Any::downcast_ref`, which knows only exact types, and a walk up the parents.
//!
//! Run it with `cargo bench -p hidden-class-benches --bench subtype`. Each iteration checks mixed classes
//! in random order, half of them hits. The class that is asked about is fixed for the loop, as it is
//! for `downcast_ref` or C++'s `dynamic_cast`. In the `_opaque` forms it is read anew for each check, as it
//! is in an interpreter.

mod random;

use std::any::Any;
use std::hint::black_box;
use std::iter::successors;

use criterion::{Bencher, BenchmarkId, Criterion, Throughput};
use hidden_class::meta::{Class, Definition, Registry};
use random::random;

/// Too many for a branch predictor to learn their order.
const CHECKS: usize = 65_536;
/// The number of classes that hit, and of those that miss.
const VARIETY: usize = 16;

/// A class to ask about, classes that are its subtypes, and classes that are not.
struct Case {
    target: Class,
    hits: Vec<Class>,
    misses: Vec<Class>,
}

fn subclass(registry: &mut Registry, parent: &Class, levels: usize) -> Class {
    (0..levels).fold(parent.clone(), |parent, _| {
        registry.define(Definition::class("Link").extends(parent)).expect("the chain is short enough")
    })
}

/// The target is `depth` levels below the root, and the hits as many again below it. The misses are on
/// another branch, both shallower and deeper than the target.
fn classes(depth: usize) -> Case {
    let registry = &mut Registry::new();
    let target = subclass(registry, Class::root(), depth);
    let hits = (0..VARIETY).map(|_| subclass(registry, &target, depth)).collect();
    let misses = (0..VARIETY).map(|n| subclass(registry, Class::root(), 2 * depth * n / (VARIETY - 1)));
    Case { misses: misses.collect(), hits, target }
}

/// Every class has `count` interfaces. In the hits, the target is among them, in a place that varies.
fn interfaces(count: usize) -> Case {
    let mut registry = Registry::new();
    let mut define = |definition| registry.define(definition).expect("the definition is valid");
    let target = define(Definition::interface("Target"));
    let pool: Vec<_> = (0..count + VARIETY).map(|_| define(Definition::interface("Other"))).collect();
    let [hits, misses] = [true, false].map(|hit| {
        let class = |n| {
            let mut own: Vec<_> = pool[n..n + count].iter().collect();
            if hit {
                own[n * count / VARIETY] = &target;
            }
            define(own.into_iter().fold(Definition::class("Class"), Definition::implements))
        };
        (0..VARIETY).map(class).collect()
    });
    Case { target, hits, misses }
}

/// Exactly half of each, shuffled.
fn mix<T: Clone>(hits: &[T], misses: &[T]) -> Vec<T> {
    let both = hits.iter().zip(misses).flat_map(|(hit, miss)| [hit, miss]);
    let mut order: Vec<_> = random().zip(both.cycle()).take(CHECKS).collect();
    order.sort_by_key(|&(key, _)| key);
    order.into_iter().map(|(_, item)| item.clone()).collect()
}

fn time<T>(bencher: &mut Bencher, order: &[T], check: impl Fn(&T) -> bool) {
    let count = || order.iter().map(|item| usize::from(check(item))).sum::<usize>();
    assert_eq!(count(), CHECKS / 2);
    bencher.iter(count);
}

fn check(bencher: &mut Bencher, case: Case, check: impl Fn(&Class, &Class) -> bool) {
    let target = black_box(case.target);
    time(bencher, &mix(&case.hits, &case.misses), |class| check(class, &target));
}

fn opaque(class: &Class, target: &Class) -> bool {
    class.is_subclass_of(black_box(target))
}

fn walk(class: &Class, target: &Class) -> bool {
    successors(Some(class), |class| class.parent()).any(|class| class == target)
}

fn downcast(bencher: &mut Bencher) {
    let order = mix::<&dyn Any>(&[&1_u32, &2_u32, &3_u32, &4_u32], &[&1_u8, &2_u16, &3_u64, &4_i32]);
    time(bencher, &order, |&value| value.downcast_ref::<u32>().is_some());
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("subtype");
    group.throughput(Throughput::Elements(CHECKS as u64));
    for depth in [1, 8, 64] {
        let id = |name| BenchmarkId::new(name, depth);
        group.bench_function(id("class"), |b| check(b, classes(depth), Class::is_subclass_of));
        group.bench_function(id("class_opaque"), |b| check(b, classes(depth), opaque));
        group.bench_function(id("parent_walk"), |b| check(b, classes(depth), walk));
    }
    for count in [1, 16, 100] {
        let id = |name| BenchmarkId::new(name, count);
        group.bench_function(id("interface"), |b| check(b, interfaces(count), Class::is_subclass_of));
        group.bench_function(id("interface_opaque"), |b| check(b, interfaces(count), opaque));
    }
    group.bench_function("downcast_ref", downcast);
    group.finish();
    criterion.final_summary();
}
