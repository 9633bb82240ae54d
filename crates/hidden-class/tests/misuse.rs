//! Sites in the wrong place, and values of awkward kinds. Keys that panic are in `reentry.rs`.

use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use hidden_class::{DefineSite, DeleteSite, LoadSite, Object, Realm, StoreSite, Template};

/// One site of each kind, for the key 0.
struct Sites(LoadSite<u32>, StoreSite<u32>, DefineSite<u32>, DeleteSite<u32>);

impl Sites {
    fn new() -> Self {
        Self(LoadSite::new(0), StoreSite::new(0), DefineSite::new(0), DeleteSite::new(0))
    }

    /// Shadows, overwrites and deletes an inherited key, in objects with `len` others, cold and then warm.
    fn exercise<V: Clone + PartialEq + Debug>(&self, realm: &Realm<V, u32>, len: u32, value: fn(u32) -> V) {
        let Self(load, store, define, delete) = self;
        let parent = Object::from_entries(realm, (0..=len).rev().map(|key| (key, value(key))));
        let template = Template::with_prototype(&parent, 1..=len);
        for _ in 0..2 {
            let object = template.build((1..=len).map(value));
            assert_eq!(object.load(load), Some(value(0)));
            for n in [100, 101] {
                object.store(store, value(n)).unwrap();
                assert_eq!(object.load(load), Some(value(n)));
            }
            assert_eq!(object.define(define, value(102)), Ok(Some(value(101))));
            assert_eq!(object.delete(delete), Ok(Some(value(102))));
            assert_eq!(object.load(load), Some(value(0)));
            assert!(object.iter().eq((1..=len).map(|key| (key, value(key)))));
        }
    }
}

fn panics<R>(action: impl FnOnce() -> R) -> bool {
    catch_unwind(AssertUnwindSafe(action)).is_err()
}

#[test]
fn sites_serve_realms_of_any_value_type_and_outlive_them() {
    #[derive(Clone, Debug, PartialEq)]
    #[repr(align(256))]
    struct Large([u32; 1000]);

    let sites = Sites::new();
    // Enough layouts to take each site through all its states.
    for len in 0..12 {
        sites.exercise(&Realm::new(), len, |_| ());
        sites.exercise(&Realm::new(), len + 1, |n| Large([n; 1000]));
        sites.exercise(&Realm::new(), len + 2, Box::new);
        sites.exercise(&Realm::new(), len + 3, |n| n as u8);
    }
}

#[test]
fn sites_outlive_the_shapes_and_prototypes_that_they_name() {
    let (realm, sites) = (Realm::new(), Sites::new());
    let empty = realm.shape_count();
    for len in (0..12).chain(0..12) {
        sites.exercise(&realm, len, Box::new);
        realm.collect();
        assert_eq!(realm.shape_count(), empty);
    }
}

#[test]
fn the_id_of_a_reclaimed_shape_is_not_issued_again() {
    let realm = Realm::new();
    let reclaimed = Object::from_entries(&realm, [("x", 1)]).shape();
    realm.collect();
    assert_ne!(Object::from_entries(&realm, [("x", 1)]).shape(), reclaimed);
}

#[test]
fn each_zero_sized_value_is_dropped_once() {
    thread_local!(static DROPS: Cell<usize> = const { Cell::new(0) });
    struct Nothing;
    impl Drop for Nothing {
        fn drop(&mut self) {
            DROPS.set(DROPS.get() + 1);
        }
    }

    let object = Template::new(&Realm::new(), 0..3).build([Nothing, Nothing, Nothing]);
    (0..600).for_each(|key| object.assign(key, Nothing).unwrap());
    assert_eq!(DROPS.get(), 3);
    (0..100).for_each(|key| assert!(object.remove(&key).unwrap().is_some()));
    assert_eq!(DROPS.get(), 103);
    drop(object);
    assert_eq!(DROPS.get(), 603);
}

#[test]
fn a_key_may_be_zero_sized() {
    let object = Object::from_entries(&Realm::new(), [((), 1), ((), 2)]);
    assert_eq!((object.len(), object.load(&LoadSite::new(()))), (1, Some(2)));
}

/// A value that holds a count, and panics when it is cloned or dropped if it is armed.
struct Bomb {
    count: Rc<()>,
    armed: bool,
}

impl Bomb {
    fn go_off(&self) {
        if self.armed {
            resume_unwind(Box::new(()));
        }
    }
}

impl Clone for Bomb {
    fn clone(&self) -> Self {
        self.go_off();
        Self { count: self.count.clone(), armed: false }
    }
}

impl Drop for Bomb {
    fn drop(&mut self) {
        self.go_off();
    }
}

#[test]
fn a_value_that_panics_leaves_its_object_whole() {
    let count = Rc::new(());
    let bomb = |armed| Bomb { count: count.clone(), armed };
    let object = Object::from_entries(&Realm::new(), [("x", bomb(false)), ("y", bomb(false))]);
    let (load, store) = (LoadSite::new("x"), StoreSite::new("x"));
    for _ in 0..2 {
        object.store(&store, bomb(true)).unwrap();
        assert!(panics(|| object.load(&load)) && panics(|| object.duplicate()));
        assert!(panics(|| object.store(&store, bomb(false))));
        assert!(object.load(&load).is_some(), "the new value is in place");
    }
    object.assign("y", bomb(true)).unwrap();
    assert!(panics(|| object.clear()));
    assert_eq!(object.keys().collect::<Vec<_>>(), ["x"]);
    drop(object);
    assert_eq!(Rc::strong_count(&count), 1);
}

#[test]
fn a_literal_whose_values_panic_drops_those_that_it_has() {
    let (count, template) = (Rc::new(()), Template::new(&Realm::new(), 0..4));
    for stop in 0..4 {
        let value = |n| if n == stop { resume_unwind(Box::new(())) } else { count.clone() };
        assert!(panics(|| template.build((0..4).map(value))));
        assert_eq!(Rc::strong_count(&count), 1);
    }
}
