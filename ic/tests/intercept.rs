//! Objects whose properties only the host knows.

use hidden_class_ic::{AncestorSite, Define, Delete, Host, Load, LoadSite, Model, State, Store};
use hidden_class_shapes::{Error, Flags, Record, Slot};

struct Vm;

impl Host for Vm {
    type Key = &'static str;
    type Attributes = Flags;
    /// Whether the object forwards messages.
    type Class = bool;
    type Object = ();

    fn intercepts(forwards: &bool) -> bool {
        *forwards
    }
}

fn object(
    model: &mut Model<Vm>,
    parent: Option<&mut Record<()>>,
    forwards: bool,
    key: &'static str,
) -> Record<()> {
    let prototype = parent.map(|parent| model.make_prototype(parent, ()).unwrap());
    let mut object = Record::new(model.root(prototype, forwards));
    model.add(&mut object, key, Flags::PLAIN, ()).unwrap();
    object
}

#[test]
fn every_operation_stops_at_a_key_that_the_shape_lacks() {
    let mut model = Model::new();
    let shape = object(&mut model, None, true, "target").shape;
    assert_eq!(model.lookup_key(&"target", shape), Ok(Load::Own(Slot(0))));
    for _ in 0..3 {
        assert_eq!(model.lookup_key::<Load<()>>(&"other", shape), Err(Error::Intercepted));
        assert_eq!(model.lookup_key::<Store<()>>(&"other", shape), Err(Error::Intercepted));
        assert_eq!(model.lookup_key::<Define>(&"other", shape), Err(Error::Intercepted));
        assert_eq!(model.lookup_key::<Delete>(&"other", shape), Err(Error::Intercepted));
    }
}

#[test]
fn an_heir_is_cached_only_up_to_the_interceptor() {
    for is_dictionary in [false, true] {
        let mut model = Model::new();
        let mut top = object(&mut model, None, false, "far");
        let mut forwarder = object(&mut model, Some(&mut top), true, "target");
        let mut middle = object(&mut model, Some(&mut top), false, "near");
        let mut heir = object(&mut model, Some(&mut middle), false, "own");
        if is_dictionary {
            model.make_dictionary(&mut heir).unwrap();
        }
        let (mut near, mut far, mut ancestor) =
            (LoadSite::new("near"), LoadSite::new("far"), AncestorSite::new());
        assert_eq!(model.lookup(&mut far, heir.shape), Ok(Load::Inherited((), Slot(0))));
        assert_eq!(model.inherits(&mut ancestor, heir.shape, top.shape), Ok(true));

        let prototype = model.make_prototype(&mut forwarder, ()).unwrap();
        model.set_prototype(&mut middle, Some(prototype)).unwrap();
        for _ in 0..3 {
            assert_eq!(model.lookup(&mut far, heir.shape), Err(Error::Intercepted));
            assert_eq!(model.lookup(&mut near, heir.shape), Ok(Load::Inherited((), Slot(0))));
            assert_eq!(model.inherits(&mut ancestor, heir.shape, top.shape), Err(Error::Intercepted));
            assert_eq!(model.inherits(&mut ancestor, heir.shape, forwarder.shape), Ok(true));
        }
        assert_eq!((near.state(), far.state()), (State::Monomorphic, State::Empty));
        assert!(matches!(model.lookup_key(&"far", heir.shape), Ok(Define::Add(..) | Define::Insert)));
    }
}
