//! The library's safe API beside objects that are hash maps.
//!
//! Run it with `cargo bench -p hidden-class-benches --bench library`. The site or key of every access
//! is opaque to the compiler, as it is in an interpreter.

mod objects;
mod random;
mod workload;

use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;

use criterion::{BatchSize, Bencher, Criterion, Throughput};
use objects::{HashMaps, IndexMaps, Objects, Sites, Value, ValueOf};
use random::random;
use workload::{ACCESSES, KEY, OBJECTS, keys};

const SHAPE_IDS: usize = 20_000;
const COLD_SITES: usize = 16_384;
const MAP_KEYS: usize = 100_000;

fn integer<O>(value: Option<Value<O>>) -> i64 {
    match value {
        Some(Value::Integer(n)) => n,
        Some(Value::Object(_)) => 1,
        None => panic!("the key is there"),
    }
}

fn four_values<O>() -> [Value<O>; 4] {
    [1, 2, 3, 4].map(Value::Integer)
}

/// Makes `count` literals with unrelated ones between them, so that their shapes' ids are scattered over
/// about `SHAPE_IDS`.
fn scattered<M: Objects>(
    objects: &M,
    count: usize,
    literal: impl Fn(usize) -> M::Literal,
) -> Vec<M::Literal> {
    let mut unrelated = 1_000_000..;
    let make = |(shape, n): (usize, usize)| {
        let gap = n % (2 * (SHAPE_IDS / count - 4) + 1);
        unrelated.by_ref().take(gap).for_each(|key| drop(objects.literal(None, &[key])));
        literal(shape)
    };
    random().take(count).enumerate().map(make).collect()
}

fn population<M: Objects>(shapes: usize) -> Vec<M::Object> {
    let objects = M::default();
    let literals = scattered(&objects, shapes, |shape| objects.literal(None, &keys(shape)));
    literals.iter().cycle().take(OBJECTS).map(|literal| M::build(literal, four_values())).collect()
}

/// Times `access` on the objects in random order.
fn visit<O, S>(bencher: &mut Bencher, objects: &[O], site: S, access: impl Fn(&O, &S) -> i64) {
    let order: Vec<&O> = random().take(ACCESSES).map(|n| &objects[n % objects.len()]).collect();
    bencher.iter(|| order.iter().map(|object| access(object, black_box(&site))).sum::<i64>());
}

fn load<M: Objects>(bencher: &mut Bencher, shapes: usize) {
    visit(bencher, &population::<M>(shapes), KEY.into(), |object, site| integer(M::load(object, site)));
}

fn store<M: Objects>(bencher: &mut Bencher, shapes: usize) {
    visit(bencher, &population::<M>(shapes), KEY.into(), |object, site| {
        M::store(object, site, Value::Integer(5));
        0
    });
}

/// Loads a method that is three prototypes up. Each class has six methods.
fn method<M: Objects>(bencher: &mut Bencher, shapes: usize) {
    let objects = M::default();
    let function = M::build(&objects.literal(None, &[]), []);
    let class = (0..3).fold(None, |parent, level| {
        let names = [0, 1, 2, 3, 4, 5].map(|n| KEY + level * 6 + n);
        let methods = names.map(|_| Value::Object(function.clone()));
        Some(M::build(&objects.literal(parent.as_ref(), &names), methods))
    });
    let fields = |shape| keys(shape).map(|key| key + 50);
    let literals = scattered(&objects, shapes, |shape| objects.literal(class.as_ref(), &fields(shape)));
    let instances = literals.iter().cycle().take(OBJECTS).map(|literal| M::build(literal, four_values()));
    visit(bencher, &instances.collect::<Vec<_>>(), KEY.into(), |object, site| integer(M::load(object, site)));
}

/// Builds an object from a literal, and drops it.
fn build<M: Objects>(bencher: &mut Bencher, _fields: usize) {
    let literal = M::default().literal(None, &keys(0));
    bencher.iter(|| drop(black_box(M::build(black_box(&literal), four_values()))));
}

/// Runs loads that have never run, each with its own site, on keys and objects taken at random.
fn cold<M: Objects>(bencher: &mut Bencher, shapes: usize) {
    let objects = population::<M>(shapes);
    let instruction = |n: usize| (&objects[n % OBJECTS], keys(n % OBJECTS % shapes)[n / OBJECTS % 4].into());
    bencher.iter_batched_ref(
        || random().take(COLD_SITES).map(instruction).collect::<Vec<(_, M::Load)>>(),
        |program| program.iter().map(|(object, site)| integer(M::load(object, site))).sum::<i64>(),
        BatchSize::PerIteration,
    );
}

/// Adds many keys to one object, reads them, and deletes them, each time in another order.
fn map<M: Objects>(bencher: &mut Bencher, len: usize) {
    let mut random = random();
    let [added, read, deleted] = [(); 3].map(|()| {
        let mut keys: Vec<u32> = (0..len as u32).collect();
        keys.sort_by_cached_key(|_| random.next());
        keys
    });
    let literal = M::default().literal(None, &[]);
    bencher.iter(|| {
        let object = M::build(&literal, []);
        added.iter().for_each(|&key| M::insert(&object, key, ValueOf::<M>::Integer(key.into())));
        let sum: i64 = read.iter().map(|&key| integer(M::get(&object, key))).sum();
        sum + deleted.iter().map(|&key| integer(M::remove(&object, key))).sum::<i64>()
    });
}

/// The limit: fields at fixed offsets, behind the same count and borrow flag.
#[derive(Clone)]
struct Struct(Rc<RefCell<[Value<Struct>; 4]>>);

impl Struct {
    fn new() -> Self {
        Self(Rc::new(RefCell::new(four_values())))
    }

    fn visit(bencher: &mut Bencher, access: impl Fn(&Self) -> i64) {
        let objects: Vec<_> = (0..OBJECTS).map(|_| Self::new()).collect();
        visit(bencher, &objects, (), |object, ()| access(object));
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();

    /// Runs a function on each representation, as `function/representation/size`.
    macro_rules! compare {
        ($run:ident, $operations:expr, $sizes:expr $(, $plain:expr)?) => {
            let mut group = criterion.benchmark_group(stringify!($run));
            group.throughput(Throughput::Elements($operations as u64));
            for size in $sizes {
                group.bench_function(format!("{}/{size}", Sites::NAME), |b| $run::<Sites>(b, size));
                group.bench_function(format!("{}/{size}", HashMaps::NAME), |b| $run::<HashMaps>(b, size));
                group.bench_function(format!("{}/{size}", IndexMaps::NAME), |b| $run::<IndexMaps>(b, size));
            }
            $(group.bench_function("struct", $plain);)?
            group.finish();
        };
    }

    compare!(load, ACCESSES, [1, 4, 32, 1000], |b| Struct::visit(b, |object| {
        integer(Some(object.0.borrow()[1].clone()))
    }));
    compare!(store, ACCESSES, [1, 4, 32, 1000], |b| Struct::visit(b, |object| {
        object.0.borrow_mut()[1] = Value::Integer(5);
        0
    }));
    let function = Value::Object(Struct::new());
    compare!(method, ACCESSES, [1, 4, 32], |b| Struct::visit(b, |_| {
        let method = black_box(&function).clone();
        // Keeps the count's increment and decrement from cancelling.
        black_box(&function);
        integer(Some(method))
    }));
    compare!(build, 1, [4], |b| b.iter(|| drop(black_box(Struct::new()))));
    compare!(cold, COLD_SITES, [32]);
    compare!(map, MAP_KEYS, [MAP_KEYS]);
    criterion.final_summary();
}
