//! Ids, deletes, order, budgets and reclamation.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hidden_class_shapes::{Error, Flags, Limits, Record, Reference, ShapeId, Shapes, Slot};

fn object(shapes: &mut Shapes<u32>, keys: impl IntoIterator<Item = u32>) -> Record<u32> {
    let mut object = Record::new(shapes.root(()));
    for key in keys {
        shapes.add(&mut object, key, Flags::PLAIN, key).unwrap();
    }
    object
}

/// The keys in order, each checked against its value.
fn keys(shapes: &Shapes<u32>, object: &Record<u32>) -> Vec<u32> {
    let properties = shapes.get(object.shape).unwrap().iter();
    properties.inspect(|(key, p)| assert_eq!(**key, object.values[p.slot.index()])).map(|p| *p.0).collect()
}

#[test]
fn hot_types_are_small() {
    assert_eq!((size_of::<ShapeId>(), size_of::<Slot>(), size_of::<Flags>()), (8, 4, 2));
}

#[test]
fn foreign_and_reclaimed_ids_are_refused() {
    let (mut here, mut there) = (Shapes::new(), Shapes::new());
    let reclaimed = object(&mut here, [1]);
    here.sweep();
    let mut released = object(&mut here, [1]);
    here.make_dictionary(&mut released).unwrap();
    here.release(released.shape);

    for mut stale in [reclaimed, released, object(&mut there, [1])] {
        assert!(!here.contains(stale.shape));
        assert_eq!(here.add(&mut stale, 2, Flags::PLAIN, 2), Err(Error::UnknownShape));
        assert_eq!(here.remove(&mut stale, &1), Err(Error::UnknownShape));
        assert_eq!(here.prevent_extensions(&mut stale), Err(Error::UnknownShape));
        assert_eq!(here.pin(&mut stale), Err(Error::UnknownShape));
        assert_eq!(stale.values, [1]);
    }
}

#[test]
fn keys_may_borrow_and_be_borrowed() {
    let text = String::from("x");
    let mut shapes = Shapes::<&str, ()>::new();
    let shape = shapes.with_properties((), &[(&text, ())]).unwrap();
    assert_eq!(shapes.get(shape).unwrap().find("x").map(|p| p.slot), Some(Slot(0)));
}

#[test]
fn a_cycle_of_deletes_and_adds_returns_to_existing_shapes() {
    let mut shapes = Shapes::new();
    let mut object = object(&mut shapes, 0..5);
    let start = object.shape;
    let mut sizes = Vec::new();
    for _ in 0..20 {
        for key in 0..5 {
            shapes.remove(&mut object, &key).unwrap();
            shapes.add(&mut object, key, Flags::PLAIN, key).unwrap();
        }
        assert_eq!(object.shape, start);
        sizes.push(shapes.len());
    }
    assert_eq!(sizes[0], sizes[19]);
}

#[test]
fn order_is_insertion_order_in_every_mode() {
    for mode in 0..3 {
        let mut shapes = Shapes::new();
        let mut object = object(&mut shapes, 0..6);
        match mode {
            1 => shapes.make_dictionary(&mut object).unwrap(),
            2 => assert!(shapes.pin(&mut object).unwrap().is_pinned()),
            _ => {}
        }
        shapes.remove(&mut object, &1).unwrap();
        shapes.remove(&mut object, &3).unwrap();
        shapes.add(&mut object, 1, Flags::PLAIN, 1).unwrap();
        assert_eq!(keys(&shapes, &object), [0, 2, 4, 5, 1]);
        assert_eq!(shapes.share(&mut object).is_ok(), mode != 2);
        assert_eq!(keys(&shapes, &object), [0, 2, 4, 5, 1]);
    }
}

#[test]
fn a_settled_dictionary_is_shared_again_and_waits_longer_each_time() {
    let mut shapes = Shapes::new();
    let mut object = object(&mut shapes, 0..4);
    let shared = object.shape;
    let waits = [(); 3].map(|()| {
        shapes.make_dictionary(&mut object).unwrap();
        (1..100_000).find(|_| shapes.share_if_settled(&mut object)).unwrap()
    });
    assert_eq!(waits, [waits[0], waits[0] * 2, waits[0] * 4]);
    assert_eq!(object.shape, shared);
}

#[test]
fn a_long_chain_takes_linear_memory_and_no_stack() {
    let [short, long] = [6_000, 60_000].map(|len| {
        let mut shapes = Shapes::with_limits(Limits { properties: u16::MAX, ..Limits::default() });
        let object = object(&mut shapes, 0..len);
        assert!(!object.shape.is_dictionary());
        assert_eq!(shapes.get(object.shape).unwrap().find(&(len - 7)).unwrap().slot, Slot(len - 7));
        shapes.mark(object.shape, |_| {});
        assert_eq!(shapes.sweep(), 0);
        shapes.memory_usage()
    });
    assert!(long <= short * 10);
}

#[test]
fn each_limit_makes_a_dictionary() {
    let default = Limits::default();
    let mut shapes = Shapes::with_limits(Limits { properties: 3, ..default });
    assert!(!object(&mut shapes, 0..3).shape.is_dictionary());
    assert!(object(&mut shapes, 0..4).shape.is_dictionary());

    for limits in
        [Limits { properties_on_delete: 3, ..default }, Limits { delete_shapes_per_root: 1, ..default }]
    {
        let mut shapes = Shapes::with_limits(limits);
        let became_dictionary = [3, 4].map(|len| {
            let mut object = object(&mut shapes, 0..len);
            shapes.remove(&mut object, &0).unwrap();
            object.shape.is_dictionary()
        });
        assert_eq!(became_dictionary, [false, true]);
    }
}

#[test]
fn shapes_that_deletes_have_wasted_count_for_a_while() {
    let mut shapes = Shapes::with_limits(Limits { delete_shapes_per_root: 64, ..Limits::default() });
    let kept = object(&mut shapes, [0]);
    let shared_after = |shapes: &mut Shapes<u32>, sweeps, tries| {
        for _ in 0..sweeps {
            shapes.mark(kept.shape, |_| {});
            shapes.sweep();
        }
        let stays_shared = |key: &u32| {
            let mut object = object(shapes, [0, *key]);
            shapes.remove(&mut object, &0).unwrap();
            !object.shape.is_dictionary()
        };
        (1..=tries).filter(stays_shared).count()
    };
    assert_eq!([0, 1, 40].map(|sweeps| shared_after(&mut shapes, sweeps, 100)), [64, 8, 64]);
}

#[test]
fn the_memory_budget_holds() {
    let mut shapes = Shapes::with_limits(Limits { shared_bytes: 10_000, ..Limits::default() });
    let mut closed = object(&mut shapes, [0]);
    shapes.prevent_extensions(&mut closed).unwrap();
    for key in 0..1000 {
        let object = object(&mut shapes, [key]);
        assert_eq!(keys(&shapes, &object), [key]);
        shapes.release(object.shape);
    }
    assert!(shapes.memory_usage() < 11_000);
    shapes.prevent_extensions(&mut closed).unwrap();
    assert!(!closed.shape.is_dictionary(), "a change that changes nothing needs no memory");
}

#[test]
fn sweeping_keeps_memory_flat() {
    let mut shapes = Shapes::new();
    let kept = object(&mut shapes, [0, 1]);
    let before = shapes.memory_usage();
    for round in 1..20 {
        (0..200).for_each(|n| drop(object(&mut shapes, [0, 1, round * 1000 + n])));
        shapes.mark(kept.shape, |_| {});
        assert_eq!((shapes.sweep(), shapes.memory_usage()), (200, before));
    }
}

#[test]
fn marking_visits_the_live_keys_and_tag_once() {
    let mut shapes = Shapes::new();
    let (short, _dead) = (object(&mut shapes, 0..2), object(&mut shapes, 0..4));
    let mut seen = Vec::new();
    for _ in 0..2 {
        shapes.mark(short.shape, |reference| match reference {
            Reference::Key(&key) => seen.push(Some(key)),
            Reference::Tag(()) => seen.push(None),
        });
    }
    assert_eq!(seen, [Some(0), Some(1), None]);
}

#[test]
fn marking_again_visits_what_a_marked_dictionary_has_got_since() {
    let mut shapes = Shapes::<u32, Flags, u32>::new();
    let mut map = Record::new(shapes.empty_dictionary(100, "it is a map"));
    let mark = |shapes: &mut Shapes<_, _, _>, shape| {
        let mut seen = Vec::new();
        shapes.mark(shape, |(Reference::Key(&held) | Reference::Tag(&held))| seen.push(held));
        seen
    };
    assert_eq!(mark(&mut shapes, map.shape), [100]);
    shapes.add(&mut map, 1, Flags::PLAIN, ()).unwrap();
    assert_eq!(mark(&mut shapes, map.shape), [1]);
    shapes.set_tag(&mut map, 200).unwrap();
    assert!(mark(&mut shapes, map.shape).contains(&200));
    shapes.pin(&mut map).unwrap();
    assert_eq!((mark(&mut shapes, map.shape), shapes.sweep()), (vec![], 0));
}

#[test]
fn a_key_that_panics_when_swept_leaves_the_table_whole() {
    thread_local!(static ARMED: Cell<bool> = const { Cell::new(false) });
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Key(u32);
    impl Drop for Key {
        fn drop(&mut self) {
            assert!(!ARMED.replace(false));
        }
    }

    let mut shapes = Shapes::<Key>::new();
    let mut objects = [0, 1, 2].map(|key| {
        let mut object = Record::new(shapes.root(()));
        shapes.add(&mut object, Key(key), Flags::PLAIN, key).unwrap();
        shapes.make_dictionary(&mut object).unwrap();
        object
    });
    shapes.mark(objects[1].shape, |_| {});
    ARMED.set(true);
    assert!(catch_unwind(AssertUnwindSafe(|| shapes.sweep())).is_err());
    assert_eq!(shapes.len(), 1);
    assert_eq!(shapes.remove(&mut objects[1], &Key(1)).unwrap().unwrap().value, 1);
    assert_eq!((shapes.sweep(), shapes.memory_usage()), (1, 0));
}
