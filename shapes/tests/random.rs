//! Random own-property operations, checked against an ordered list.

use hidden_class_shapes::{Error, Flags, Limits, Record, Shapes};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const OBJECTS: usize = 3;
const KEYS: u8 = 14;

#[derive(Clone, Debug)]
enum Step {
    Add(u8, Flags),
    Remove(u8),
    Reconfigure(u8, Flags),
    Freeze,
    SetTag(u8),
    MakeDictionary,
    Pin,
    Share,
    Replace,
    Sweep,
}

#[derive(Clone, Default, PartialEq)]
struct Expected {
    properties: Vec<(u8, Flags, usize)>,
    closed: bool,
    tag: u8,
}

impl Expected {
    fn outline(&self) -> (Vec<(u8, Flags)>, bool, u8) {
        (self.properties.iter().map(|p| (p.0, p.1)).collect(), self.closed, self.tag)
    }
}

fn step() -> impl Strategy<Value = Step> {
    let flags = || prop_oneof![4 => Just(Flags::PLAIN), 1 => Just(Flags::NONE), 1 => Just(Flags::host(3))];
    prop_oneof![
        40 => (0..KEYS, flags()).prop_map(|(key, flags)| Step::Add(key, flags)),
        12 => (0..KEYS).prop_map(Step::Remove),
        5 => (0..KEYS, flags()).prop_map(|(key, flags)| Step::Reconfigure(key, flags)),
        1 => Just(Step::Freeze),
        2 => (0..3u8).prop_map(Step::SetTag),
        2 => Just(Step::MakeDictionary),
        1 => Just(Step::Pin),
        4 => Just(Step::Share),
        2 => Just(Step::Replace),
        4 => Just(Step::Sweep),
    ]
}

fn run(limits: Limits, steps: Vec<(usize, Step)>) -> Result<(), Error> {
    let mut shapes = Shapes::<u8, Flags, u8>::with_limits(limits);
    let mut objects: Vec<_> = (0..OBJECTS).map(|_| Record::new(shapes.root(0))).collect();
    let mut models = vec![Expected::default(); OBJECTS];
    for (value, (n, step)) in steps.into_iter().enumerate() {
        let (object, model) = (&mut objects[n], &mut models[n]);
        let position = |key| model.properties.iter().position(|p| p.0 == key);
        match step {
            Step::Add(key, flags) => {
                let duplicate = position(key).map(|_| Error::DuplicateKey);
                let refusal = duplicate.or(model.closed.then_some(Error::NotExtensible));
                assert_eq!(shapes.add(object, key, flags, value).err(), refusal);
                model.properties.extend(refusal.is_none().then_some((key, flags, value)));
            }
            Step::Remove(key) => {
                let expected = position(key).map(|at| model.properties.remove(at).2);
                assert_eq!(shapes.remove(object, &key)?.map(|removed| removed.value), expected);
            }
            Step::Reconfigure(key, flags) => {
                if let Some(at) = position(key) {
                    let slot = shapes.get(object.shape)?.find(&key).unwrap().slot;
                    shapes.set_attributes(object, slot, flags)?;
                    model.properties[at].1 = flags;
                }
            }
            Step::Freeze => {
                shapes.map_attributes(object, |_, flags| flags.frozen())?;
                shapes.prevent_extensions(object)?;
                model.properties.iter_mut().for_each(|p| p.1 = p.1.frozen());
                model.closed = true;
            }
            Step::SetTag(tag) => {
                shapes.set_tag(object, tag)?;
                model.tag = tag;
            }
            Step::MakeDictionary => shapes.make_dictionary(object)?,
            Step::Pin => assert!(shapes.pin(object)?.is_pinned()),
            Step::Share => assert_eq!(shapes.share(object).is_err(), object.shape.is_dictionary()),
            Step::Replace => {
                shapes.release(object.shape);
                (*object, *model) = (Record::new(shapes.root(0)), Expected::default());
            }
            Step::Sweep => {
                objects.iter().for_each(|object| shapes.mark(object.shape, |_| {}));
                shapes.sweep();
            }
        }
        check(&shapes, &objects, &models)?;
    }
    shapes.sweep();
    assert_eq!((shapes.len(), shapes.memory_usage()), (0, 0));
    Ok(())
}

fn check(
    shapes: &Shapes<u8, Flags, u8>,
    objects: &[Record<usize>],
    models: &[Expected],
) -> Result<(), Error> {
    for (object, model) in objects.iter().zip(models) {
        let view = shapes.get(object.shape)?;
        let listed = view.iter().map(|(&key, p)| (key, p.attributes, object.values[p.slot.index()]));
        assert_eq!(listed.collect::<Vec<_>>(), model.properties);
        assert_eq!((object.values.len(), *view.tag()), (view.len(), model.tag));
        assert_eq!(view.is_extensible(), !model.closed);
        for key in 0..KEYS {
            let found = view.find(&key).map(|p| (key, p.attributes, object.values[p.slot.index()]));
            assert_eq!(found.as_ref(), model.properties.iter().find(|p| p.0 == key));
        }
        for (other, other_model) in objects.iter().zip(models) {
            if !object.shape.is_dictionary() && !other.shape.is_dictionary() {
                assert_eq!(object.shape == other.shape, model.outline() == other_model.outline());
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn agrees_with_an_ordered_list(steps in prop::collection::vec((0..OBJECTS, step()), 1..200)) {
        let few = Limits { properties: 4, properties_on_delete: 3, delete_shapes_per_root: 2, ..Limits::default() };
        for limits in [Limits::default(), few, Limits { shared_bytes: 2000, ..Limits::default() }] {
            run(limits, steps.clone())?;
        }
    }
}
