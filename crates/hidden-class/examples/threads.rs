//! Workers build objects and read an inherited value, while the main thread edits their class.
//!
//! `cargo run -p hidden-class --features sync --example threads`

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use hidden_class::ic::{Host, Load, LoadSite, Store, StoreSite};
use hidden_class::shapes::{Error, ShapeId, Slot, Storage};
use hidden_class::sync::{Lease, SharedModel, ThreadModel};

struct Vm;

impl Host for Vm {
    type Key = &'static str;
    type Attributes = ();
    type Class = ();
    type Object = Arc<Slots>;
}

/// A class's values. They are atomic, since one thread may read them while another moves them.
type Slots = [AtomicU64; 8];

struct Class {
    shape: ShapeId,
    slots: Arc<Slots>,
}

impl Storage for Class {
    type Value = u64;

    fn shape(&self) -> ShapeId {
        self.shape
    }

    fn set_shape(&mut self, shape: ShapeId) {
        self.shape = shape;
    }

    fn push(&mut self, slot: Slot, value: u64) {
        self.slots[slot.index()].store(value, Relaxed);
    }

    fn pop(&mut self, slot: Slot) -> u64 {
        self.slots[slot.index()].load(Relaxed)
    }

    fn swap(&mut self, a: Slot, b: Slot) {
        let (a, b) = (&self.slots[a.index()], &self.slots[b.index()]);
        a.store(b.swap(a.load(Relaxed), Relaxed), Relaxed);
    }
}

/// An object that one thread uses at a time. Its lease keeps its shape, and its class's, from the sweep.
struct Instance {
    lease: Lease,
    values: Vec<u64>,
}

impl Instance {
    fn load(&self, thread: &mut ThreadModel<Vm>, site: &mut LoadSite<Vm>) -> Result<Option<u64>, Error> {
        thread.read(site, self.lease.shape(), |answer| match answer {
            Load::Own(slot) => Some(self.values[slot.index()]),
            Load::Inherited(class, slot) => Some(class[slot.index()].load(Relaxed)),
            Load::Accessor(..) | Load::Absent => None,
        })
    }

    fn store(
        &mut self,
        thread: &mut ThreadModel<Vm>,
        site: &mut StoreSite<Vm>,
        value: u64,
    ) -> Result<(), Error> {
        loop {
            match thread.lookup(site, self.lease.shape())? {
                Store::Own(slot) => self.values[slot.index()] = value,
                Store::Add(_, shape) => {
                    // If another thread has just swept that shape, the next look-up makes it again.
                    let Ok(lease) = thread.lease(shape) else { continue };
                    self.lease = lease;
                    self.values.push(value);
                }
                _ => unreachable!("these objects are small, and their properties plain"),
            }
            return Ok(());
        }
    }
}

fn count_legs(shared: &SharedModel<Vm>, empty: &Lease) -> Result<u64, Error> {
    let mut thread = shared.attach();
    let (mut set_size, mut size, mut legs) =
        (StoreSite::new("size"), LoadSite::new("size"), LoadSite::new("legs"));
    let mut total = 0;
    for _ in 0..100_000 {
        let mut herd = Instance { lease: empty.clone(), values: Vec::new() };
        herd.store(&mut thread, &mut set_size, 10)?;
        total +=
            herd.load(&mut thread, &mut size)?.unwrap_or(0) * herd.load(&mut thread, &mut legs)?.unwrap_or(0);
    }
    Ok(total)
}

fn main() -> Result<(), Error> {
    let shared = SharedModel::<Vm>::new();
    let mut main = shared.attach();

    let mut model = main.lock();
    let slots = Arc::<Slots>::default();
    let mut sheep = Class { shape: model.root(None, ()), slots: slots.clone() };
    let prototype = model.make_prototype(&mut sheep, slots)?;
    model.add(&mut sheep, "tails", (), 1)?;
    model.add(&mut sheep, "legs", (), 4)?;
    let empty = model.root(Some(prototype), ());
    let empty = model.lease(empty)?;
    drop(model);

    thread::scope(|scope| {
        let workers = [(); 2].map(|()| scope.spawn(|| count_legs(&shared, &empty)));

        // This moves `legs` to another slot, and gives its old one to `ears`.
        main.lock().remove(&mut sheep, "tails")?;
        main.lock().add(&mut sheep, "ears", (), 2)?;
        main.lock().sweep(|_| true);

        for worker in workers {
            let legs = worker.join().expect("the worker does not panic")?;
            assert_eq!(legs, 4_000_000);
            println!("a worker counted {legs} legs");
        }
        Ok(())
    })
}
