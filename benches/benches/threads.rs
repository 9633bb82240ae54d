//! Hits per second of each thread, with one thread and with two on one shape table.
//!
//! Every thread does the whole of each iteration, and the slowest is timed. So the throughput is that of
//! one thread, and is the same for `/1` and `/2` if they do not disturb each other. `/2-apart` is the control: two
//! threads with a table each, which share nothing but the machine.

use std::hint::black_box;
use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use hidden_class::ic::{Host, Load, LoadSite};
use hidden_class::shapes::Record;
use hidden_class::sync::SharedModel;

const SHAPES: u32 = 32;
const OBJECTS: u32 = 1000;
const ACCESSES: usize = 1 << 16;
const OWN: u32 = 0;
const INHERITED: u32 = 1;

struct Vm;

impl Host for Vm {
    type Key = u32;
    type Attributes = ();
    type Class = ();
    type Object = ();
}

/// The table, the objects and their one prototype, all of which the threads share.
struct World {
    shared: SharedModel<Vm>,
    parent: Record<u64>,
    objects: Vec<Record<u64>>,
    order: Vec<u16>,
}

impl World {
    fn new() -> Self {
        let shared = SharedModel::<Vm>::new();
        let mut thread = shared.attach();
        let mut model = thread.lock();
        let mut parent = Record::new(model.root(None, ()));
        model.add(&mut parent, INHERITED, (), 1).unwrap();
        let prototype = model.make_prototype(&mut parent, ()).unwrap();
        let object = |n| {
            let mut object = Record::new(model.root(Some(prototype), ()));
            for key in [2 + n % SHAPES, OWN] {
                model.add(&mut object, key, (), 1).unwrap();
            }
            object
        };
        let objects = (0..OBJECTS).map(object).collect();
        let states =
            std::iter::successors(Some(1_u32), |n| Some(n.wrapping_mul(0x2c92_77b5).wrapping_add(1)));
        let order = states.map(|state| ((state >> 16) % OBJECTS) as u16).take(ACCESSES).collect();
        Self { shared, parent, objects, order }
    }

    fn run(&self, key: u32, iterations: u64, start: &Barrier) -> Duration {
        let (mut thread, mut site) = (self.shared.attach(), LoadSite::new(key));
        let mut pass = || {
            let mut sum = 0;
            for &n in black_box(&self.order) {
                let object = &self.objects[usize::from(n)];
                let value = thread.read(&mut site, object.shape, |answer| match answer {
                    Load::Own(slot) => object.values[slot.index()],
                    Load::Inherited((), slot) => self.parent.values[slot.index()],
                    Load::Accessor(..) | Load::Absent => 0,
                });
                sum += value.unwrap();
            }
            assert_eq!(sum, ACCESSES as u64);
        };
        pass();
        start.wait();
        let began = Instant::now();
        (0..iterations).for_each(|_| pass());
        began.elapsed()
    }
}

/// Runs one thread on each of `worlds`.
fn slowest(worlds: &[&World], key: u32, iterations: u64) -> Duration {
    let start = Barrier::new(worlds.len());
    thread::scope(|scope| {
        let runs: Vec<_> =
            worlds.iter().map(|world| scope.spawn(|| world.run(key, iterations, &start))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).max().unwrap()
    })
}

fn hits(criterion: &mut Criterion) {
    let (world, other) = (&World::new(), &World::new());
    let mut group = criterion.benchmark_group("threads");
    group.throughput(Throughput::Elements(ACCESSES as u64));
    for (name, key) in [("own", OWN), ("inherited", INHERITED)] {
        for (threads, worlds) in [("1", &[world][..]), ("2", &[world, world]), ("2-apart", &[world, other])] {
            group.bench_function(BenchmarkId::new(name, threads), |bencher| {
                bencher.iter_custom(|iterations| slowest(worlds, key, iterations));
            });
        }
    }
    group.finish();
}

criterion_group!(benches, hits);
criterion_main!(benches);
