//! The workloads of `library.rs`, through the Rust APIs of two JavaScript engines.
//!
//! Run it with `cargo bench -p hidden-class-benches --features peers --bench peers`. Keys are names that
//! are made beforehand, in the form that the engine takes fastest. Neither API has a cache for the place
//! of an access.

mod random;
mod workload;

use std::cell::RefCell;
use std::hint::black_box;

use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsString, JsValue};
use criterion::{Bencher, Criterion, Throughput};
use random::random;
use rquickjs::{Atom, Ctx, Runtime};
use workload::{ACCESSES, KEY, OBJECTS, keys};

trait Engine {
    const NAME: &str;
    type Key: Clone;
    type Object;
    type Value: Clone;

    fn key(&self, name: &str) -> Self::Key;
    fn integer(&self, n: i32) -> Self::Value;
    fn value(object: Self::Object) -> Self::Value;
    /// An object that inherits from `prototype`, or else is a plain `{}`.
    fn empty(&self, prototype: Option<&Self::Object>) -> Self::Object;
    /// Adds a property.
    fn add(&self, object: &Self::Object, key: &Self::Key, value: Self::Value);
    fn store(&self, object: &Self::Object, key: &Self::Key, value: Self::Value);
    /// The value if it is an integer, and 1 if it is an object.
    fn load(&self, object: &Self::Object, key: &Self::Key) -> Option<i32>;

    fn name(&self, key: u32) -> Self::Key {
        self.key(&format!("key{key}"))
    }

    /// An object whose values count from 1.
    fn literal(&self, prototype: Option<&Self::Object>, keys: &[Self::Key]) -> Self::Object {
        let object = self.empty(prototype);
        keys.iter().zip(1..).for_each(|(key, n)| self.add(&object, key, self.integer(n)));
        object
    }
}

#[derive(Default)]
struct Boa(RefCell<boa_engine::Context>);

impl Engine for Boa {
    const NAME: &str = "boa";
    type Key = PropertyKey;
    type Object = JsObject;
    type Value = JsValue;

    fn key(&self, name: &str) -> PropertyKey {
        JsString::from(name).into()
    }

    fn integer(&self, n: i32) -> JsValue {
        n.into()
    }

    fn value(object: JsObject) -> JsValue {
        object.into()
    }

    fn empty(&self, prototype: Option<&JsObject>) -> JsObject {
        let object = JsObject::with_object_proto(self.0.borrow().intrinsics());
        if let Some(prototype) = prototype {
            assert!(object.set_prototype(Some(prototype.clone())));
        }
        object
    }

    fn add(&self, object: &JsObject, key: &PropertyKey, value: JsValue) {
        object.create_data_property(key.clone(), value, &mut self.0.borrow_mut()).expect("extensible");
    }

    fn store(&self, object: &JsObject, key: &PropertyKey, value: JsValue) {
        object.set(key.clone(), value, true, &mut self.0.borrow_mut()).expect("writable");
    }

    fn load(&self, object: &JsObject, key: &PropertyKey) -> Option<i32> {
        let value = object.get(key.clone(), &mut self.0.borrow_mut()).ok()?;
        value.as_i32().or_else(|| value.is_object().then_some(1))
    }
}

impl<'js> Engine for Ctx<'js> {
    const NAME: &'static str = "rquickjs";
    type Key = Atom<'js>;
    type Object = rquickjs::Object<'js>;
    type Value = rquickjs::Value<'js>;

    fn key(&self, name: &str) -> Atom<'js> {
        Atom::from_str(self.clone(), name).expect("there is memory")
    }

    fn integer(&self, n: i32) -> Self::Value {
        rquickjs::Value::new_int(self.clone(), n)
    }

    fn value(object: Self::Object) -> Self::Value {
        object.into_value()
    }

    fn empty(&self, prototype: Option<&Self::Object>) -> Self::Object {
        let object = rquickjs::Object::new(self.clone()).expect("there is memory");
        if prototype.is_some() {
            object.set_prototype(prototype).expect("extensible");
        }
        object
    }

    fn add(&self, object: &Self::Object, key: &Atom<'js>, value: Self::Value) {
        self.store(object, key, value);
    }

    fn store(&self, object: &Self::Object, key: &Atom<'js>, value: Self::Value) {
        object.set(key.clone(), value).expect("writable");
    }

    fn load(&self, object: &Self::Object, key: &Atom<'js>) -> Option<i32> {
        let value: Self::Value = object.get(key.clone()).ok()?;
        value.as_int().or_else(|| value.is_object().then_some(1))
    }
}

/// Three levels of six methods each, with `KEY` at the top.
fn class<E: Engine>(engine: &E, name: impl Fn(u32) -> E::Key) -> Option<E::Object> {
    let function = E::value(engine.empty(None));
    (0..3).fold(None, |parent, level| {
        let class = engine.empty(parent.as_ref());
        (0..6).for_each(|n| engine.add(&class, &name(KEY + level * 6 + n), function.clone()));
        Some(class)
    })
}

/// Times `access` on objects of so many shapes in random order. They have `KEY`, or else inherit it.
fn visit<E: Engine>(
    bencher: &mut Bencher,
    engine: &E,
    shapes: usize,
    inherited: bool,
    access: impl Fn(&E::Object, &E::Key) -> i32,
) {
    // Each name is made once, as an interner would.
    let names: Vec<_> = (0..200 + 3 * shapes as u32).map(|key| engine.name(key)).collect();
    let name = |key: u32| names[key as usize].clone();
    let (class, shift) = if inherited { (class(engine, name), 50) } else { (None, 0) };
    let object = |n| engine.literal(class.as_ref(), &keys(n % shapes).map(|key| name(key + shift)));
    let (objects, key): (Vec<_>, _) = ((0..OBJECTS).map(object).collect(), name(KEY));
    let order: Vec<_> = random().take(ACCESSES).map(|n| &objects[n % OBJECTS]).collect();
    bencher.iter(|| order.iter().map(|object| access(object, black_box(&key))).sum::<i32>());
}

fn measure<E: Engine>(criterion: &mut Criterion, engine: &E) {
    let mut group = |name: &str, operations: usize, sizes: &[usize], run: &dyn Fn(&mut Bencher, usize)| {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(operations as u64));
        for &size in sizes {
            group.bench_function(format!("{}/{size}", E::NAME), |bencher| run(bencher, size));
        }
    };
    let load = |object: &E::Object, key: &E::Key| engine.load(object, key).expect("the key is there");
    let store = |object: &E::Object, key: &E::Key| {
        engine.store(object, key, engine.integer(5));
        0
    };
    group("load", ACCESSES, &[1, 4, 32, 1000], &|bencher, shapes| {
        visit(bencher, engine, shapes, false, load)
    });
    group("store", ACCESSES, &[1, 4, 32, 1000], &|bencher, shapes| {
        visit(bencher, engine, shapes, false, store)
    });
    group("method", ACCESSES, &[1, 4, 32], &|bencher, shapes| visit(bencher, engine, shapes, true, load));
    group("build", 1, &[4], &|bencher, _fields| {
        let keys = keys(0).map(|key| engine.name(key));
        // As a template does, this keeps the shape alive.
        let _first = engine.literal(None, &keys);
        bencher.iter(|| drop(black_box(engine.literal(None, black_box(&keys)))));
    });
}

fn main() -> rquickjs::Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    measure(&mut criterion, &Boa::default());
    rquickjs::Context::full(&Runtime::new()?)?.with(|context| measure(&mut criterion, &context));
    criterion.final_summary();
    Ok(())
}
