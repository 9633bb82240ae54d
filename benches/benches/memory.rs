//! The memory that objects take, by counting what is asked of the allocator.
//!
//! Run it with `cargo bench -p hidden-class-benches --bench memory`.

#![allow(unsafe_code)]

mod objects;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use objects::{HashMaps, IndexMaps, Objects, Sites, Value};

const OBJECTS: usize = 100_000;
const MILLION: u32 = 1_000_000;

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

fn unique_keys<M: Objects>() {
    let literal = M::default().literal(None, &[]);
    for millions in 0..10 {
        PEAK.store(0, Relaxed);
        for key in millions * MILLION..(millions + 1) * MILLION {
            let object = M::build(&literal, []);
            M::store(&object, &key.into(), Value::Integer(1));
            assert!(M::load(&object, &key.into()).is_some());
        }
        println!("unique-keys/{}: peak of {} bytes in million {}", M::NAME, PEAK.load(Relaxed), millions + 1);
    }
}

fn main() {
    four_fields::<Sites>();
    four_fields::<HashMaps>();
    four_fields::<IndexMaps>();
    map::<Sites>();
    map::<HashMaps>();
    map::<IndexMaps>();
    unique_keys::<Sites>();
}
