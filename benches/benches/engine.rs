//! What a Rust host pays before its script is at work: making engines, and compiling, building and loading a
//! program of so many classes.
//!
//! Run it with `cargo bench -p hidden-class-benches --features engine --bench engine`.

#[path = "../src/bin/compare/bundle.rs"]
mod bundle;

use std::sync::Arc;

use criterion::{BenchmarkId, Criterion, Throughput};
use hidden_class_vm::modules::{Assembly, Builder, Files, Module};
use hidden_class_vm::{Engine, Options};

fn engine() -> Engine {
    Engine::new(Options::default(), std::io::sink())
}

/// So many are alive at once, and each has run a script.
fn engines(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("engines");
    for count in [1, 10, 100] {
        let started = |_| {
            let mut engine = engine();
            assert_eq!(engine.evaluate("start.js", "6 * 7").as_deref(), Ok("42"));
            engine
        };
        group.throughput(Throughput::Elements(count));
        group.bench_function(count.to_string(), |bencher| {
            bencher.iter(|| (0..count).map(started).collect::<Vec<_>>())
        });
    }
}

fn build(source: &str) -> Vec<u8> {
    let entry_points = vec![Module::script("bundle.js", source).expect("it compiles")];
    Builder { entry_points, ..Builder::default() }.build(&Files::default()).expect("it builds").bytes
}

fn programs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("program");
    for classes in bundle::SIZES {
        let source = bundle::source(classes);
        let bytes = build(&source);
        let open = || Arc::new(Assembly::from_bytes(bytes.as_slice()).expect("it is an assembly"));
        let shared = open();
        let jobs: [(_, &dyn Fn()); _] = [
            ("run_source", &|| engine().run("bundle.js", &source).expect("it runs")),
            ("build_assembly", &|| drop(build(&source))),
            ("run_assembly", &|| engine().run_assembly(&open()).expect("it runs")),
            ("run_shared_assembly", &|| engine().run_assembly(&shared).expect("it runs")),
        ];
        group.throughput(Throughput::Elements(classes.into()));
        for (name, job) in jobs {
            group.bench_function(BenchmarkId::new(name, classes), |bencher| bencher.iter(job));
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    engines(&mut criterion);
    programs(&mut criterion);
    criterion.final_summary();
}
