//! Code of the user's that panics, or uses the objects that it was called from.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use hidden_class::{DeleteSite, Error, Flags, LoadSite, Object, Realm, StoreSite};

/// An action, and how many calls to let pass before it.
type Trap = Option<(usize, Box<dyn FnOnce()>)>;

thread_local!(static TRAP: Cell<Trap> = const { Cell::new(None) });

fn arm(skip: usize, action: impl FnOnce() + 'static) {
    TRAP.set(Some((skip, Box::new(action))));
}

fn spring() {
    match TRAP.take() {
        Some((0, action)) => action(),
        Some((skip, action)) => TRAP.set(Some((skip - 1, action))),
        None => {}
    }
}

fn panics<R>(action: impl FnOnce() -> R) -> bool {
    catch_unwind(AssertUnwindSafe(action)).is_err()
}

/// A key or value whose every method may spring the trap.
#[derive(Debug, Eq)]
struct Tricky(Rc<u32>);

fn tricky(n: u32) -> Tricky {
    Tricky(Rc::new(n))
}

impl Clone for Tricky {
    fn clone(&self) -> Self {
        spring();
        Self(self.0.clone())
    }
}

impl Drop for Tricky {
    fn drop(&mut self) {
        spring();
    }
}

impl PartialEq for Tricky {
    fn eq(&self, other: &Self) -> bool {
        spring();
        self.0 == other.0
    }
}

impl Hash for Tricky {
    fn hash<H: Hasher>(&self, state: &mut H) {
        spring();
        self.0.hash(state);
    }
}

#[test]
fn a_getter_may_reshape_its_holder_and_reenter_its_site() {
    let parent = Object::new(&Realm::new());
    let (child, site) = (Object::with_prototype(&parent), LoadSite::new("x"));
    parent.insert_with_flags("x", 1, Flags::ACCESSOR | Flags::CONFIGURABLE).unwrap();
    assert_eq!(child.load_with(&site, Err), Err(1));
    let lazy = child.load_with(&site, |_| {
        parent.remove("x")?;
        parent.insert("x", 2)?;
        Ok::<_, Error>(child.load(&site).unwrap())
    });
    assert_eq!((lazy, child.load_with(&site, Err)), (Ok(Some(2)), Ok(Some(2))));
}

#[test]
fn a_setter_may_reenter_its_site() {
    let (object, site) = (Object::new(&Realm::new()), StoreSite::new("x"));
    object.insert_with_flags("x", 1, Flags::ACCESSOR | Flags::CONFIGURABLE).unwrap();
    let setter = |accessor, value| object.remove("x").and_then(|_| object.store(&site, accessor + value));
    assert_eq!(object.assign_with("x", 10, |_, _| Err(Error::ReadOnly)), Err(Error::ReadOnly));
    object.store_with(&site, 10, setter).unwrap();
    assert_eq!(object.get("x"), Some(11));
}

#[test]
fn a_borrowed_value_cannot_be_changed_or_moved() {
    let object = Object::from_entries(&Realm::new(), [("x", Box::new(1))]);
    let (overwrite, add, delete) = (StoreSite::new("x"), StoreSite::new("y"), DeleteSite::new("x"));
    for _ in 0..2 {
        let read = object.with("x", |value| {
            assert!(panics(|| object.store(&overwrite, Box::new(2))) && panics(|| object.delete(&delete)));
            assert!(panics(|| object.store(&add, Box::new(2))) && panics(|| object.insert("z", Box::new(2))));
            assert!(panics(|| object.remove("x")));
            **value + *object.get("x").unwrap()
        });
        assert_eq!((read, object.len()), (Some(2), 1));
    }
}

#[test]
fn a_clone_may_let_go_of_the_prototype_that_it_reads() {
    let (realm, value) = (Realm::new(), Rc::new(7));
    let child = Object::with_prototype(&Object::from_entries(&realm, [("m", Tricky(value.clone()))]));
    let orphan = child.clone();
    arm(0, move || {
        orphan.set_prototype(None).unwrap();
        orphan.realm().collect();
    });
    assert_eq!(child.load(&LoadSite::new("m")), Some(tricky(7)));
    realm.collect();
    assert_eq!(Rc::strong_count(&value), 1);
}

#[test]
fn a_drop_may_change_the_object_that_let_go_of_it() {
    let (object, site) = (Object::from_entries(&Realm::new(), [("x", tricky(1))]), StoreSite::new("x"));
    for _ in 0..2 {
        let same = object.clone();
        arm(0, move || same.clear());
        object.store(&site, tricky(2)).unwrap();
        assert!(object.is_empty());
        object.insert("x", tricky(1)).unwrap();
    }
}

#[test]
fn a_drop_that_panics_leaks_nothing() {
    let (realm, value) = (Realm::new(), Rc::new(0));
    for skip in 0..15 {
        let entries = || (0..5).map(|key| (key, Tricky(value.clone())));
        let child = (0..2).fold(Object::from_entries(&realm, entries()), |parent, _| {
            let mut child = Object::with_prototype(&parent);
            child.extend(entries());
            child
        });
        arm(skip, || panic!("in drop"));
        assert!(panics(|| drop(child)));
        assert_eq!(Rc::strong_count(&value), 1);
    }
}

/// Springs the trap at each call that a series of changes makes to a key, in turn. Afterwards every
/// object must hold each key with its own number, and warm sites must agree with plain look-ups.
fn interrupt_everywhere(action: fn(&Object<u32, Tricky>, &StoreSite<Tricky>)) {
    for skip in 0.. {
        let realm = Realm::new();
        let entries = |keys: std::ops::Range<u32>| keys.map(|n| (tricky(n), n));
        let parent = Object::from_entries(&realm, entries(0..3));
        let (mut child, add) = (Object::with_prototype(&parent), Rc::new(StoreSite::new(tricky(12))));
        let sites: Vec<_> = (0..13).map(|n| LoadSite::new(tricky(n))).collect();
        let check = |child: &Object<u32, Tricky>| {
            for object in [child, &parent] {
                assert_eq!(object.iter().filter(|(key, value)| *key.0 == *value).count(), object.len());
                sites.iter().for_each(|site| assert_eq!(object.load(site), object.lookup(site.key())));
            }
        };
        check(&child);
        Object::with_prototype(&parent).store(&add, 12).unwrap();

        let (same, site) = (child.clone(), add.clone());
        arm(skip, move || action(&same, &site));
        panics(|| {
            parent.remove(&tricky(0)).unwrap();
            parent.insert(tricky(3), 3).unwrap();
            child.extend(entries(3..12));
            child.remove(&tricky(10)).unwrap();
            realm.collect();
            child.freeze();
        });
        let finished = TRAP.take().is_some();
        check(&child);
        realm.collect();
        check(&child);
        if finished {
            return assert!(child.is_frozen());
        }
    }
}

#[test]
fn a_key_may_panic_anywhere() {
    interrupt_everywhere(|_, _| std::panic::resume_unwind(Box::new(())));
}

#[test]
fn a_key_may_try_a_cached_add_anywhere() {
    interrupt_everywhere(|object, site| _ = object.store(site, 12));
}
