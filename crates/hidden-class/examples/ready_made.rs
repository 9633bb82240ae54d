//! The first way in: the ready-made `Object`, for a VM whose objects are behind `Rc`.

use std::rc::Rc;

use hidden_class::{Error, Limits, LoadSite, Object, Options, Realm, State, StoreSite, Template};

type Name = Rc<str>;

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Number(f64),
    Object(Object<Value, Name>),
}

fn main() -> Result<(), Error> {
    // One realm for the VM. Past its budget, objects become dictionaries.
    let limits = Limits { shared_bytes: 1 << 20, ..Limits::default() };
    let realm = Realm::<Value, Name>::with_options(Options { limits, ..Options::default() });
    let shape = Object::from_entries(&realm, [("sides".into(), Value::Number(4.0))]);

    // A literal works out its shape once.
    let literal = Template::with_prototype(&shape, ["size".into()]);
    let squares = [1.0, 2.0, 3.0].map(|size| literal.build([Value::Number(size)]));

    // Each access in a program has a site, which remembers where it found its key.
    let (sides, next) = (LoadSite::new("sides".into()), StoreSite::new("next".into()));
    for pair in squares.windows(2) {
        assert_eq!(pair[0].load(&sides), Some(Value::Number(4.0)));
        pair[0].store(&next, Value::Object(pair[1].clone()))?;
    }
    assert_eq!((sides.state(), next.state()), (State::Monomorphic, State::Monomorphic));
    println!("{:?}", squares[0]);

    // Sites follow changes to a prototype.
    shape.remove("sides")?;
    assert_eq!(squares[0].load(&sides), None);

    // An object is also a map, which may change while it is enumerated.
    for (key, value) in &squares[0] {
        println!("{key} = {value:?}");
        squares[0].remove("next")?;
    }
    assert_eq!(squares[0].len(), 1);
    println!("{} shapes, {} bytes in all", realm.shape_count(), realm.memory_usage());
    Ok(())
}
