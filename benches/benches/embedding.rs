//! Crossing between Rust and a script, in hcjs, boa_engine and rquickjs.
//!
//! Run it with `cargo bench -p hidden-class-benches --features peers --bench embedding`. The engines run the
//! same scripts. `host_method` is a script's loop that calls a method which changes a Rust value, and
//! `script_property` is Rust's loop over a script's objects of so many shapes, in random order. Each engine
//! is given the name beforehand, in the form that it takes fastest.

mod random;

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use random::random;

const OPERATIONS: usize = 65_536;
const OBJECTS: usize = 1000;
const SHAPES: [usize; 2] = [1, 32];

/// It gives 0 if every call has worked.
fn calling_script() -> String {
    format!(
        "(counter) => {{
            const start = counter.add(0);
            for (let i = 0; i < {OPERATIONS}; i++) counter.add(1);
            return counter.add(-{OPERATIONS}) - start;
        }}"
    )
}

/// Objects with four properties, of which `x` is 1, in a place that varies.
fn objects_script(shapes: usize) -> String {
    let literal = |n: usize| {
        let mut keys = ["x".into(), format!("a{}", n % shapes), "b".into(), "c".into()];
        keys.swap(0, n % shapes % 4);
        format!("{{ {} }}", keys.map(|key| format!("{key}: {}", if key == "x" { 1 } else { 2 })).join(", "))
    };
    format!("[{}]", (0..OBJECTS).map(literal).collect::<Vec<_>>().join(", "))
}

fn time(criterion: &mut Criterion, group: &str, name: &str, expected: i32, mut run: impl FnMut() -> i32) {
    assert_eq!(run(), expected);
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(OPERATIONS as u64));
    group.bench_function(name, |bencher| bencher.iter(&mut run));
}

fn time_reads<O>(criterion: &mut Criterion, name: &str, objects: &[O], mut read: impl FnMut(&O) -> i32) {
    let order: Vec<_> = random().take(OPERATIONS).map(|n| &objects[n % OBJECTS]).collect();
    let sum = || black_box(&order).iter().map(|object| read(object)).sum();
    time(criterion, "script_property", name, OPERATIONS as i32, sum);
}

struct Counter(i32);

impl Counter {
    fn add(&mut self, n: i32) -> i32 {
        self.0 += n;
        self.0
    }
}

mod hcjs {
    use hidden_class_vm::embed::{ClassBuilder, HostClass, Result, Value, declare};
    use hidden_class_vm::{Engine, Options};

    use super::*;

    declare!(class Counter);
    impl HostClass for Counter {}

    pub fn measure(criterion: &mut Criterion) -> Result<()> {
        let mut engine = Engine::new(Options::default(), std::io::sink());
        let cx = &mut engine.context();
        cx.define_class(ClassBuilder::<Counter>::new().method("add", Counter::add))?;
        let (run, counter) = (cx.eval("calls.js", &calling_script())?, cx.value(Counter(0))?);
        time(criterion, "host_method", "hcjs", 0, || cx.call(&run, (), (&counter,)).expect("it runs"));
        for shapes in SHAPES {
            let (objects, x): (Vec<Value>, _) =
                (cx.eval("objects.js", &objects_script(shapes))?, cx.property("x"));
            let read = |object: &Value| black_box(&x).get(cx, object).expect("it is an integer");
            time_reads(criterion, &format!("hcjs/{shapes}"), &objects, read);
        }
        Ok(())
    }
}

mod boa {
    use boa_engine::object::ObjectInitializer;
    use boa_engine::property::PropertyKey;
    use boa_engine::{
        Context, JsNativeError, JsObject, JsResult, JsValue, NativeFunction, Source, js_string,
    };

    use super::*;

    /// The object's data is a bare `i32`, which boa can trace.
    fn add(this: &JsValue, arguments: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        let (object, n) = this
            .as_object()
            .zip(arguments.first().and_then(JsValue::as_i32))
            .ok_or_else(JsNativeError::typ)?;
        let mut total = object.downcast_mut::<i32>().ok_or_else(JsNativeError::typ)?;
        *total += n;
        Ok((*total).into())
    }

    pub fn measure(criterion: &mut Criterion) -> JsResult<()> {
        let cx = &mut Context::default();
        let eval = |cx: &mut Context, source: String| cx.eval(Source::from_bytes(&source))?.to_object(cx);
        let prototype = ObjectInitializer::new(cx)
            .function(NativeFunction::from_fn_ptr(add), js_string!("add"), 1)
            .build();
        let (run, counter) =
            (eval(cx, calling_script())?, [JsObject::from_proto_and_data(prototype, 0_i32).into()]);
        let integer =
            |value: JsResult<JsValue>| value.ok().and_then(|value| value.as_i32()).expect("it is an integer");
        time(criterion, "host_method", "boa", 0, || integer(run.call(&JsValue::undefined(), &counter, cx)));
        for shapes in SHAPES {
            let (list, x) = (eval(cx, objects_script(shapes))?, PropertyKey::from(js_string!("x")));
            let objects =
                (0..OBJECTS).map(|n| list.get(n, cx)?.to_object(cx)).collect::<JsResult<Vec<_>>>()?;
            let read = |object: &JsObject| integer(object.get(black_box(&x).clone(), cx));
            time_reads(criterion, &format!("boa/{shapes}"), &objects, read);
        }
        Ok(())
    }
}

mod quickjs {
    use rquickjs::class::{JsClass, OwnedBorrowMut, Trace, Tracer, Writable};
    use rquickjs::function::{Constructor, This};
    use rquickjs::{Atom, Class, Ctx, Function, JsLifetime, Object, Result};

    use super::*;

    impl<'js> Trace<'js> for Counter {
        fn trace<'a>(&self, _: Tracer<'a, 'js>) {}
    }

    #[allow(unsafe_code)]
    // SAFETY: the type has no lifetime to change.
    unsafe impl JsLifetime<'_> for Counter {
        type Changed<'to> = Self;
    }

    impl<'js> JsClass<'js> for Counter {
        const NAME: &'static str = "Counter";
        type Mutable = Writable;

        /// As the `methods` macro does it.
        fn prototype(cx: &Ctx<'js>) -> Result<Option<Object<'js>>> {
            let (prototype, add) =
                (Object::new(cx.clone())?, |mut this: This<OwnedBorrowMut<'js, Self>>, n: i32| this.0.add(n));
            prototype.set("add", Function::new(cx.clone(), add)?)?;
            Ok(Some(prototype))
        }

        fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
            Ok(None)
        }
    }

    pub fn measure<'js>(criterion: &mut Criterion, cx: Ctx<'js>) -> Result<()> {
        let (run, counter): (Function, _) =
            (cx.eval(calling_script())?, Class::instance(cx.clone(), Counter(0))?);
        time(criterion, "host_method", "rquickjs", 0, || run.call((counter.clone(),)).expect("it runs"));
        for shapes in SHAPES {
            let (objects, x): (Vec<Object>, _) =
                (cx.eval(objects_script(shapes))?, Atom::from_str(cx.clone(), "x")?);
            let read = |object: &Object<'js>| object.get(black_box(&x).clone()).expect("it is an integer");
            time_reads(criterion, &format!("rquickjs/{shapes}"), &objects, read);
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().configure_from_args();
    hcjs::measure(&mut criterion)?;
    boa::measure(&mut criterion)?;
    rquickjs::Context::full(&rquickjs::Runtime::new()?)?.with(|cx| quickjs::measure(&mut criterion, cx))?;
    criterion.final_summary();
    Ok(())
}
