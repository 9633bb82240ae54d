//! Models of the shared table, each run over every interleaving, and then again with a guarantee taken
//! away, when it must fail.

#[cfg(not(loom))]
compile_error!("run these with `cargo loom`, and without RUSTFLAGS, which would override its flag");

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use hidden_class_ic::sync::{SharedModel, ThreadModel, Weakness, weaken};
use hidden_class_ic::{Host, Load, LoadSite, Store, StoreSite};
use hidden_class_shapes::{Error, ShapeId, Slot, Storage};
use loom::sync::atomic::AtomicU32;
use loom::thread::{JoinHandle, spawn};

struct Vm;

impl Host for Vm {
    type Key = char;
    type Attributes = ();
    type Class = ();
    type Object = ();
}

const VACANT: u32 = 0;

/// A handle to the one prototype. Its slots are relaxed, so all ordering comes from the code under test.
#[derive(Clone)]
struct Parent {
    shape: ShapeId,
    slots: Arc<[AtomicU32; 2]>,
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
        self.slots[slot.index()].store(value, Relaxed);
    }

    fn pop(&mut self, slot: Slot) -> u32 {
        let value = self.slots[slot.index()].load(Relaxed);
        self.push(slot, VACANT);
        value
    }

    fn swap(&mut self, a: Slot, b: Slot) {
        let [first, second] = [a, b].map(|slot| self.slots[slot.index()].load(Relaxed));
        self.push(a, second);
        self.push(b, first);
    }
}

/// A table with a prototype, and the shape of an empty object that inherits from it.
struct World {
    thread: ThreadModel<Vm>,
    parent: Parent,
    child: ShapeId,
}

impl World {
    fn new(properties: &[(char, u32)]) -> Self {
        let mut thread = SharedModel::<Vm>::new().attach();
        let mut model = thread.lock();
        let slots = Arc::new([VACANT; 2].map(AtomicU32::new));
        let mut parent = Parent { shape: model.root(None, ()), slots };
        let prototype = model.make_prototype(&mut parent, ()).unwrap();
        for &(key, value) in properties {
            model.add(&mut parent, key, (), value).unwrap();
        }
        let child = model.root(Some(prototype), ());
        drop(model);
        Self { thread, parent, child }
    }

    fn spawn<R: Send + 'static>(&self, work: impl FnOnce(&mut Self) -> R + Send + 'static) -> JoinHandle<R> {
        let (shared, parent, child) = (self.thread.shared().clone(), self.parent.clone(), self.child);
        spawn(move || work(&mut Self { thread: shared.attach(), parent, child }))
    }

    fn read(&mut self, site: &mut LoadSite<Vm>) -> Option<u32> {
        let fetch = |answer| match answer {
            Load::Inherited((), slot) => Some(self.parent.slots[slot.index()].load(Relaxed)),
            _ => None,
        };
        self.thread.read(site, self.child, fetch).unwrap()
    }

    fn add(&mut self, key: char, value: u32) {
        self.thread.lock().add(&mut self.parent, key, (), value).unwrap();
    }

    fn remove(&mut self, key: char) {
        self.thread.lock().remove(&mut self.parent, &key).unwrap();
    }
}

fn racing_transitions() {
    fn transition(world: &mut World) -> Store<()> {
        world.thread.lookup(&mut StoreSite::new('x'), world.child).unwrap()
    }
    let mut world = World::new(&[]);
    let before = world.thread.lock().shapes().len();
    let other = world.spawn(transition);
    let ours = transition(&mut world);
    assert!(matches!(ours, Store::Add(Slot(0), _)));
    assert_eq!(other.join().unwrap(), ours);
    assert_eq!(world.thread.lock().shapes().len(), before + 1);
}

fn racing_edits() {
    let mut world = World::new(&[]);
    let mut sites = ['a', 'b'].map(LoadSite::new);
    assert_eq!(sites.each_mut().map(|site| world.read(site)), [None, None]);
    let editors = [world.spawn(|world| world.add('a', 1)), world.spawn(|world| world.add('b', 2))];
    assert!(matches!(world.read(&mut sites[0]), None | Some(1)));
    editors.into_iter().for_each(|editor| editor.join().unwrap());
    assert_eq!(sites.each_mut().map(|site| world.read(site)), [Some(1), Some(2)]);
}

/// Removing `a` moves `b` into its slot. The first read of each key fills its site, and the second may hit.
fn fill_against_invalidation() {
    let mut world = World::new(&[('a', 1), ('b', 2)]);
    let remover = world.spawn(|world| world.remove('a'));
    let (mut a, mut b) = (LoadSite::new('a'), LoadSite::new('b'));
    for _ in 0..2 {
        assert!(matches!(world.read(&mut a), None | Some(1)), "a wrong value was read");
        assert_eq!(world.read(&mut b), Some(2), "a wrong value was read");
    }
    remover.join().unwrap();
    assert_eq!((world.read(&mut a), world.read(&mut b)), (None, Some(2)));
}

/// The thread that overwrites `b`, in the slot that `a` had, is not the one that announced the move.
fn overwrite_against_invalidation() {
    let mut world = World::new(&[('a', 1), ('b', 2)]);
    let mut a = LoadSite::new('a');
    assert_eq!(world.read(&mut a), Some(1));
    let remover = world.spawn(|world| world.remove('a'));
    let writer = world.spawn(|World { thread, parent, .. }| {
        let written = thread.write(&mut StoreSite::new('b'), parent.shape, |answer| match answer {
            Store::Own(slot) => parent.push(slot, 3),
            other => panic!("the prototype has the key, but the answer is {other:?}"),
        });
        written.unwrap();
    });
    assert!(matches!(world.read(&mut a), None | Some(1)), "a wrong value was read");
    remover.join().unwrap();
    writer.join().unwrap();
    assert_eq!(world.read(&mut LoadSite::new('b')), Some(3), "the write was lost");
}

fn lease_against_sweep() {
    let mut world = World::new(&[]);
    let last = world.thread.lease(world.child).unwrap();
    let sweeper = world.spawn(move |world| {
        drop(last);
        world.thread.lock().sweep(|_| true);
    });
    let lease = world.thread.lease(world.child);
    sweeper.join().unwrap();
    let is_kept = world.thread.lock().shapes().contains(world.child);
    let outcome = lease.map(|lease| lease.shape());
    let expected = if is_kept { Ok(world.child) } else { Err(Error::UnknownShape) };
    assert_eq!(outcome, expected, "a leased shape was swept");
}

fn check(weakness: Option<Weakness>, model: fn()) {
    weaken(weakness);
    loom::model(model);
}

/// Makes a test that the model holds, and for each weakness a test that it fails with this message.
macro_rules! models {
    ($($model:ident { $($test:ident: $weakness:ident => $message:literal,)* })*) => {$(
        mod $model {
            #[test]
            fn holds() {
                super::check(None, super::$model);
            }
            $(
                #[test]
                #[should_panic(expected = $message)]
                fn $test() {
                    super::check(Some(super::Weakness::$weakness), super::$model);
                }
            )*
        }
    )*};
}

models! {
    racing_transitions {
        fails_without_the_lock: Lock => "Causality violation",
    }
    racing_edits {
        fails_without_the_lock: Lock => "Causality violation",
    }
    fill_against_invalidation {
        fails_without_release: Release => "a wrong value was read",
        fails_without_acquire: Acquire => "a wrong value was read",
    }
    overwrite_against_invalidation {
        fails_without_release: Release => "a wrong value was read",
        fails_without_acquire: Acquire => "a wrong value was read",
    }
    lease_against_sweep {
        fails_without_compare_and_swap: CompareAndSwap => "a leased shape was swept",
    }
}
