//! Classes, as shapes carry them.

use hidden_class::ShapeClasses;
use hidden_class::ic::{Host, Model};
use hidden_class::meta::{Class, Definition, Registry};
use hidden_class::shapes::{Error, Record};

struct Vm;

impl Host for Vm {
    type Key = u32;
    type Attributes = ();
    type Class = Class;
    type Object = ();
}

#[test]
fn an_object_keeps_its_class_and_a_sweep_reclaims_it() -> Result<(), Box<dyn std::error::Error>> {
    let (mut model, mut registry) = (Model::<Vm>::new(), Registry::new());
    let pet = registry.define(Definition::interface("Pet"))?;
    let dog = registry.define(Definition::class("Dog").implements(&pet))?;
    let mut parent = Record::<()>::new(model.root(None, Class::root().clone()));
    let prototype = model.make_prototype(&mut parent, ())?;

    let mut object = Record::new(model.root(None, dog));
    model.set_prototype(&mut object, Some(prototype))?;
    for key in 0..1000 {
        model.add(&mut object, key, (), ())?;
        assert!(model.is_instance(object.shape, &pet)?);
    }
    assert!(object.shape.is_dictionary() && !model.is_instance(parent.shape, &pet)?);

    [parent.shape, object.shape].into_iter().for_each(|shape| model.mark(shape, |_| {}));
    model.sweep(|_| true);
    assert_eq!(registry.descendants(&pet)?, [model.class_of(object.shape)?.clone()]);
    model.sweep(|_| true);
    assert_eq!(registry.descendants(&pet)?, []);
    assert_eq!(model.class_of(object.shape), Err(Error::UnknownShape));
    Ok(())
}
