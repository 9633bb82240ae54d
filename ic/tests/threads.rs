//! One shape table under real threads.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Barrier, Mutex};
use std::thread;

use hidden_class_ic::sync::{Lease, ModelGuard, SharedModel, ThreadModel};
use hidden_class_ic::{AncestorSite, Caching, Held, Host, Load, LoadSite, Model, Options, Store, StoreSite};
use hidden_class_shapes::{Error, Flags, Record, Reference, ShapeId, Slot, Storage};

struct Vm;

impl Host for Vm {
    type Key = u32;
    type Attributes = Flags;
    type Class = ();
    type Object = usize;
}

/// A handle to a prototype whose slots any thread may read.
#[derive(Clone)]
struct Parent {
    shape: ShapeId,
    slots: Arc<[AtomicU32; 16]>,
}

impl Parent {
    fn get(&self, slot: Slot) -> u32 {
        self.slots[slot.index()].load(Relaxed)
    }

    fn set(&self, slot: Slot, value: u32) -> u32 {
        self.slots[slot.index()].swap(value, Relaxed)
    }
}

impl Storage for Parent {
    type Value = u32;

    fn shape(&self) -> ShapeId {
        self.shape
    }

    fn set_shape(&mut self, shape: ShapeId) {
        self.shape = shape;
    }

    fn push(&mut self, slot: Slot, value: u32) {
        self.set(slot, value);
    }

    fn pop(&mut self, slot: Slot) -> u32 {
        self.set(slot, u32::MAX)
    }

    fn swap(&mut self, a: Slot, b: Slot) {
        self.set(a, self.set(b, self.get(a)));
    }
}

/// A prototype in which each key is its own value, and the shape of an empty object that inherits from it.
fn family(model: &mut Model<Vm>, handle: usize, keys: &[u32]) -> (Parent, ShapeId) {
    let mut parent = Parent { shape: model.root(None, ()), slots: Arc::default() };
    let prototype = model.make_prototype(&mut parent, handle).unwrap();
    for &key in keys {
        model.add(&mut parent, key, Flags::PLAIN, key).unwrap();
    }
    (parent, model.root(Some(prototype), ()))
}

/// Runs `work` under the lock on another thread.
fn elsewhere<R: Send>(here: &ThreadModel<Vm>, work: impl FnOnce(&mut ModelGuard<Vm>) -> R + Send) -> R {
    let shared = here.shared();
    thread::scope(|scope| scope.spawn(|| work(&mut shared.attach().lock())).join().unwrap())
}

fn random(state: &mut u32, below: u32) -> u32 {
    *state = state.wrapping_mul(0x2c92_77b5).wrapping_add(1);
    (*state >> 16) % below
}

#[test]
fn handles_cross_threads_and_a_lease_is_one_word() {
    fn size_of_shared<T: Send + Sync + Clone>() -> usize {
        size_of::<T>()
    }
    assert_eq!([size_of_shared::<SharedModel<Vm>>(), size_of_shared::<Lease>()], [size_of::<usize>(); 2]);
}

#[test]
fn hits_do_not_wait_for_the_lock() {
    let shared = SharedModel::<Vm>::new();
    let mut here = shared.attach();
    let (parent, child) = family(&mut here.lock(), 0, &[1]);
    let (mut load, mut store, mut ancestor) = (LoadSite::new(1), StoreSite::new(2), AncestorSite::new());
    let mut use_everything = || {
        assert_eq!(here.read(&mut load, child, |answer| answer), Ok(Load::Inherited(0, Slot(0))));
        assert_eq!(here.read_key(&1, child, |answer| answer), Ok(Load::Inherited(0, Slot(0))));
        let added = here.write(&mut store, child, |answer| answer).unwrap();
        assert_eq!(here.write_key(&2, child, |answer| answer), Ok(added));
        assert_eq!(here.inherits(&mut ancestor, child, parent.shape), Ok(true));
        assert_eq!(here.lease(child).unwrap().clone().shape(), child);
    };
    use_everything();
    let barrier = Barrier::new(2);
    thread::scope(|scope| {
        scope.spawn(|| {
            let mut other = shared.attach();
            let _guard = other.lock();
            barrier.wait();
            barrier.wait();
        });
        barrier.wait();
        let outcome = catch_unwind(AssertUnwindSafe(use_everything));
        barrier.wait();
        assert!(outcome.is_ok());
    });
}

#[test]
fn invalidation_is_per_key_across_threads() {
    let mut here = SharedModel::<Vm>::new().attach();
    let (mut parent, child) = family(&mut here.lock(), 0, &[1, 2, 3]);
    let mut sites = [1, 2, 3, 4, 5].map(LoadSite::new);
    sites.iter_mut().for_each(|site| assert!(here.lookup(site, child).is_ok()));
    elsewhere(&here, |model| {
        model.remove(&mut parent, &1).unwrap();
        model.find_or_add(&mut parent, 4, Flags::PLAIN, 4).unwrap();
    });
    drop(here.lock());
    assert_eq!(sites.each_ref().map(|site| site.get(child).is_some()), [false, true, false, false, true]);
    let at = |slot| Load::Inherited(0, Slot(slot));
    let answers = sites.each_mut().map(|site| here.lookup(site, child).unwrap());
    assert_eq!(answers, [Load::Absent, at(1), at(0), at(2), Load::Absent]);
}

#[test]
fn attributes_and_parents_change_across_threads() {
    let mut here = SharedModel::<Vm>::new().attach();
    let (mut parent, child) = family(&mut here.lock(), 0, &[1]);
    let (mut grandparent, _) = family(&mut here.lock(), 1, &[2]);
    let (mut store, mut load, mut ancestor) = (StoreSite::new(1), LoadSite::new(2), AncestorSite::new());
    assert!(matches!(here.lookup(&mut store, child), Ok(Store::Add(..))));
    elsewhere(&here, |model| model.map_attributes(&mut parent, |_, flags| flags.frozen())).unwrap();
    assert_eq!(here.lookup(&mut store, child), Ok(Store::ReadOnly));
    elsewhere(&here, |model| model.set_attributes(&mut parent, Slot(0), Flags::ACCESSOR)).unwrap();
    assert_eq!(here.lookup(&mut store, child), Ok(Store::Accessor(Some(0), Slot(0))));

    assert_eq!(here.lookup(&mut load, child), Ok(Load::Absent));
    assert_eq!(here.inherits(&mut ancestor, child, grandparent.shape), Ok(false));
    let epoch = here.lock().prototype_epoch();
    elsewhere(&here, |model| {
        let prototype = model.make_prototype(&mut grandparent, 1).unwrap();
        model.set_prototype(&mut parent, Some(prototype)).unwrap();
    });
    assert_eq!(here.inherits(&mut ancestor, child, grandparent.shape), Ok(true));
    assert_eq!(here.lookup(&mut load, child), Ok(Load::Inherited(1, Slot(0))));
    assert_ne!(here.lock().prototype_epoch(), epoch);
}

#[test]
fn a_thread_that_falls_behind_the_log_drops_its_answers() {
    let mut here = SharedModel::<Vm>::new().attach();
    let (mut parent, child) = family(&mut here.lock(), 0, &[]);
    let mut sites = [1, 2].map(LoadSite::new);
    sites.iter_mut().for_each(|site| assert_eq!(here.lookup(site, child), Ok(Load::Absent)));
    elsewhere(&here, |model| {
        model.add(&mut parent, 1, Flags::PLAIN, 1).unwrap();
        for key in 10..2000 {
            model.add(&mut parent, key, Flags::PLAIN, key).unwrap();
            model.remove(&mut parent, &key).unwrap();
        }
    });
    assert_eq!(here.lookup(&mut sites[0], child), Ok(Load::Inherited(0, Slot(0))));
    assert_eq!(sites[1].get(child), None);
}

#[test]
fn a_move_without_a_sweep_reaches_other_threads() {
    let mut here = SharedModel::<Vm>::new().attach();
    let (_, child) = family(&mut here.lock(), 0, &[1]);
    let mut site = LoadSite::new(1);
    assert_eq!(here.lookup(&mut site, child), Ok(Load::Inherited(0, Slot(0))));
    elsewhere(&here, |model| {
        model.update_references(|held| {
            if let Held::Object(address) = held {
                *address += 7;
            }
        });
    });
    assert_eq!(here.lookup(&mut site, child), Ok(Load::Inherited(7, Slot(0))));
}

#[test]
fn a_read_that_is_overtaken_runs_again() {
    for caching in [Caching::On, Caching::Off, Caching::Verify] {
        for receiver in ["shared", "dictionary", "prototype"] {
            let shared = SharedModel::<Vm>::with_options(Options { caching, ..Options::default() });
            let mut here = shared.attach();
            let (mut parent, child) = family(&mut here.lock(), 0, &[1, 2]);
            let mut dictionary = Record::<u32>::new(child);
            here.lock().make_dictionary(&mut dictionary).unwrap();
            let shape = match receiver {
                "shared" => child,
                "dictionary" => dictionary.shape,
                _ => parent.shape,
            };
            let value = here.read(&mut LoadSite::new(1), shape, |answer| {
                let (Load::Own(slot) | Load::Inherited(_, slot)) = answer else { return None };
                let remove = || shared.attach().lock().remove(&mut parent, &1).unwrap();
                thread::scope(|scope| scope.spawn(remove).join().unwrap());
                Some(parent.get(slot))
            });
            assert_eq!(value, Ok(None), "{caching:?}, {receiver}");
        }
    }
}

#[test]
fn a_setter_that_moves_is_fetched_again() {
    let shared = SharedModel::<Vm>::new();
    let mut here = shared.attach();
    let (mut parent, child) = family(&mut here.lock(), 0, &[1, 2]);
    here.lock().set_attributes(&mut parent, Slot(1), Flags::ACCESSOR).unwrap();
    let setter = here.write(&mut StoreSite::new(2), child, |answer| {
        let Store::Accessor(_, slot) = answer else { return None };
        let remove = || shared.attach().lock().remove(&mut parent, &1).unwrap();
        thread::scope(|scope| scope.spawn(remove).join().unwrap());
        Some(parent.get(slot))
    });
    assert_eq!(setter, Ok(Some(2)));
}

/// A value is its key plus a multiple of `KEYS` that only grows. The oracle has the latest value of each
/// key, and is locked around a change, so a read must lie between the oracle before it and after it.
#[test]
fn racing_reads_and_edits_agree_with_a_plain_map() {
    const KEYS: u32 = 8;
    let shared = SharedModel::<Vm>::new();
    let (parent, child) = family(&mut shared.attach().lock(), 0, &[]);
    let _lease = shared.attach().lease(child).unwrap();
    let oracle: Vec<_> = (0..KEYS).map(|key| Mutex::new((key, false))).collect();
    let work = |mut seed| {
        let (mut here, mut parent) = (shared.attach(), parent.clone());
        let mut sites: Vec<_> = (0..KEYS).map(LoadSite::new).collect();
        for _ in 0..40_000 {
            let (key, action) = (random(&mut seed, KEYS), random(&mut seed, 200));
            let state = || oracle[key as usize].lock().unwrap();
            if action == 0 {
                here.lock().sweep(|_| true);
            } else if action < 40 {
                let (value, present) = &mut *state();
                *value += KEYS;
                if !*present {
                    here.lock().add(&mut parent, key, Flags::PLAIN, *value).unwrap();
                    *present = true;
                } else if action < 20 {
                    let removed = here.lock().remove(&mut parent, &key).unwrap().unwrap();
                    assert_eq!(removed.value, *value - KEYS);
                    *present = false;
                } else {
                    let old = here.write_key(&key, parent.shape, |answer| match answer {
                        Store::Own(slot) => Some(parent.set(slot, *value)),
                        _ => None,
                    });
                    assert_eq!(old, Ok(Some(*value - KEYS)));
                }
            } else {
                let fetch = |answer| match answer {
                    Load::Inherited(_, slot) => Some(parent.get(slot)),
                    _ => None,
                };
                let before = *state();
                let read = match action % 2 {
                    0 => here.read(&mut sites[key as usize], child, fetch).unwrap(),
                    _ => here.read_key(&key, child, fetch).unwrap(),
                };
                let after = *state();
                assert!(before != after || read == before.1.then_some(before.0));
                assert!(read.is_none_or(|read| read % KEYS == key && (before.0..=after.0).contains(&read)));
            }
        }
    };
    thread::scope(|scope| (0..4).for_each(|seed| drop(scope.spawn(move || work(seed)))));
}

/// Each thread builds objects through its sites while all of them sweep.
#[test]
fn equal_objects_share_a_leased_shape() {
    let shared = SharedModel::<Vm>::new();
    let root = {
        let mut here = shared.attach();
        let mut model = here.lock();
        let root = model.root(None, ());
        model.lease(root).unwrap()
    };
    let live = Mutex::new(HashMap::new());
    let work = |mut seed| {
        let mut here = shared.attach();
        let mut sites: Vec<_> = (0..9).map(StoreSite::new).collect();
        for round in 0..3000 {
            let keys = [0, 3, 6].map(|first| first + random(&mut seed, 3));
            let mut lease = root.clone();
            for key in keys {
                lease = loop {
                    let answer = here.lookup(&mut sites[key as usize], lease.shape());
                    let Ok(Store::Add(_, target)) = answer else { panic!("{answer:?}") };
                    if let Ok(lease) = here.lease(target) {
                        break lease;
                    }
                };
            }
            let mut model = here.lock();
            if round % 8 == 0 {
                model.sweep(|_| true);
            }
            assert!(model.shapes().get(lease.shape()).unwrap().iter().map(|(key, _)| *key).eq(keys));
            let mut live = live.lock().unwrap();
            match live.remove(&keys) {
                Some(other) => assert_eq!(Lease::shape(&other), lease.shape()),
                None => drop(live.insert(keys, lease)),
            }
        }
    };
    thread::scope(|scope| (0..4).for_each(|seed| drop(scope.spawn(move || work(seed)))));
}

#[test]
fn a_lease_keeps_a_shape_and_its_prototypes_until_it_is_dropped() {
    let mut here = SharedModel::<Vm>::new().attach();
    let (parent, child) = family(&mut here.lock(), 0, &[7]);
    let lease = here.lease(child).unwrap().clone();
    elsewhere(&here, |model| Model::sweep(model, |_| true));
    assert_eq!(here.lookup(&mut LoadSite::new(7), child), Ok(Load::Inherited(0, Slot(0))));

    let mut keys = Vec::new();
    elsewhere(&here, |model| {
        model.mark_leased(|reference| {
            if let Reference::Key(&key) = reference {
                keys.push(key);
            }
        });
        assert_eq!(model.sweep(|_| true), 0);
        drop(lease);
        assert_eq!(model.sweep(|_| true), 2);
    });
    assert_eq!(keys, [7]);
    assert_eq!([child, parent.shape].map(|shape| here.lease(shape).err()), [Some(Error::UnknownShape); 2]);
}

#[test]
fn a_lease_on_a_released_or_foreign_shape_is_refused() {
    let mut here = SharedModel::<Vm>::new().attach();
    let (parent, _) = family(&mut here.lock(), 0, &[]);
    drop(here.lease(parent.shape).unwrap());
    here.lock().release(parent.shape);
    let foreign = Model::<Vm>::new().root(None, ());
    assert_eq!([parent.shape, foreign].map(|shape| here.lease(shape).err()), [Some(Error::UnknownShape); 2]);
}

#[test]
fn unique_keys_leave_memory_flat() {
    let shared = SharedModel::<Vm>::new();
    let work = |first: u32| {
        let (mut here, mut peak) = (shared.attach(), 0);
        for key in first..first + 50_000 {
            let mut model = here.lock();
            let mut object = Record::new(model.root(None, ()));
            model.lookup::<Store<_>>(&mut StoreSite::new(key), object.shape).unwrap();
            model.add(&mut object, key, Flags::PLAIN, ()).unwrap();
            let _lease = model.lease(object.shape).unwrap();
            peak = peak.max(model.memory_usage());
            if model.has_doubled() {
                assert!(model.sweep(|_| true) > 100);
            }
        }
        assert!(peak < 1 << 20, "{peak} bytes");
    };
    thread::scope(|scope| [0, 1 << 20].map(|first| drop(scope.spawn(move || work(first)))));
}

#[test]
fn a_panic_under_the_guard_leaves_the_table_shared() {
    let mut here = SharedModel::<Vm>::new().attach();
    let (mut parent, child) = family(&mut here.lock(), 0, &[]);
    let mut site = LoadSite::new(1);
    assert_eq!(here.lookup(&mut site, child), Ok(Load::Absent));
    let shared = here.shared();
    let fail = || {
        let mut other = shared.attach();
        let mut model = other.lock();
        model.add(&mut parent, 1, Flags::PLAIN, 1).unwrap();
        panic!("host code fails");
    };
    assert!(thread::scope(|scope| scope.spawn(fail).join().is_err()));
    assert_eq!(here.lookup(&mut site, child), Ok(Load::Inherited(0, Slot(0))));
}

#[test]
fn a_thread_attaches_once_at_a_time_and_its_sites_outlive_that() {
    let shared = SharedModel::<Vm>::new();
    let mut here = shared.attach();
    assert!(catch_unwind(AssertUnwindSafe(|| shared.attach())).is_err());
    let (mut parent, child) = family(&mut here.lock(), 0, &[]);
    let mut site = LoadSite::new(1);
    assert_eq!(here.lookup(&mut site, child), Ok(Load::Absent));
    drop(here);

    let mut here = shared.attach();
    here.lock().add(&mut parent, 1, Flags::PLAIN, 1).unwrap();
    assert_eq!(here.lookup(&mut site, child), Ok(Load::Inherited(0, Slot(0))));
}
