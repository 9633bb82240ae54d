//! The memory that objects take, by counting what is asked of the allocator.
//!
//! Run it with `cargo bench -p hidden-class-benches --bench memory`.

#![allow(unsafe_code)]

mod objects;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hidden_class::ic::{Host, Load, LoadSite, Model, Store, StoreSite};
use hidden_class::shapes::Record;
use objects::{HashMaps, IndexMaps, Objects, Sites, Value};

const OBJECTS: usize = 100_000;
const MILLION: u32 = 1_000_000;
/// The tracing host collects when it has this many objects.
const HEAP_OBJECTS: usize = 2000;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every request goes to the system allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(LIVE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(start, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Whatever the objects share is counted too.
fn four_fields<M: Objects>() {
    let mut kept = Vec::with_capacity(OBJECTS);
    let before = LIVE.load(Relaxed);
    let literal = M::default().literal(None, &[1, 2, 3, 4]);
    let values = [Value::Object(M::build(&literal, [0; 4].map(Value::Integer))), Value::Integer(1)];
    kept.extend((0..OBJECTS).map(|_| M::build(&literal, [0, 1, 1, 1].map(|n| values[n].clone()))));
    println!("four-fields/{}: {} bytes per object", M::NAME, (LIVE.load(Relaxed) - before) / OBJECTS);
}

fn map<M: Objects>() {
    let before = LIVE.load(Relaxed);
    let object = M::build(&M::default().literal(None, &[]), []);
    let keys = 0..OBJECTS as u32;
    keys.clone().for_each(|key| M::insert(&object, key, Value::Integer(key.into())));
    let full = LIVE.load(Relaxed) - before;
    for key in keys {
        assert!(matches!(M::get(&object, key), Some(Value::Integer(n)) if n == key.into()));
        M::remove(&object, key);
    }
    println!(
        "map/{}: {} bytes per key, {} once emptied",
        M::NAME,
        full / OBJECTS,
        LIVE.load(Relaxed) - before
    );
}

/// Calls `make` with ten million keys, and prints the most memory that each million took.
fn unique_keys(host: &str, mut make: impl FnMut(u32)) {
    let before = LIVE.load(Relaxed);
    let peaks: [usize; 10] = std::array::from_fn(|millions| {
        PEAK.store(before, Relaxed);
        (0..MILLION).for_each(|n| make(millions as u32 * MILLION + n));
        PEAK.load(Relaxed) - before
    });
    println!("unique-keys/{host}: peak bytes in each million {peaks:?}");
}

fn counted_host() {
    let literal = Sites::default().literal(None, &[]);
    unique_keys("counted", |key| {
        let object = Sites::build(&literal, []);
        Sites::store(&object, &key.into(), Value::Integer(1));
        assert!(Sites::load(&object, &key.into()).is_some());
    });
}

struct Tracing;

impl Host for Tracing {
    type Key = u32;
    type Attributes = ();
    type Class = ();
    type Object = ();
}

/// The newest tenth of the objects survive each collection, and die in the next.
fn tracing_host() {
    let (mut model, mut heap) = (Model::<Tracing>::new(), Vec::new());
    unique_keys("tracing", |key| {
        let root = model.root(None, ());
        let Ok(Store::Add(slot, shape)) = model.lookup(&mut StoreSite::new(key), root) else {
            panic!("a new key has a transition");
        };
        assert_eq!(model.lookup(&mut LoadSite::new(key), shape), Ok(Load::Own(slot)));
        heap.push(Record { shape, values: vec![1_i64] });
        if heap.len() == HEAP_OBJECTS {
            heap.drain(..HEAP_OBJECTS / 10 * 9);
            heap.iter().for_each(|object| model.mark(object.shape, |_| {}));
            model.sweep(|_| true);
        }
    });
}

fn main() {
    four_fields::<Sites>();
    four_fields::<HashMaps>();
    four_fields::<IndexMaps>();
    map::<Sites>();
    map::<HashMaps>();
    map::<IndexMaps>();
    counted_host();
    tracing_host();
}
