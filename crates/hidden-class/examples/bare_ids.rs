//! The third way in: one layer alone. `Shapes` gives ids and slots to a VM with its own caches, and
//! `GuardSite` gives caches to a VM with its own layouts.

use hidden_class::ic::{GuardSite, State};
use hidden_class::shapes::{Error, ShapeId, Shapes, Slot};

/// The VM keeps the values and the caches, and asks the table only about layouts.
fn shapes_alone() -> Result<(), Error> {
    let mut shapes = Shapes::<&str, ()>::new();
    let point = shapes.with_properties((), &[("x", ()), ("y", ())])?;
    let space = shapes.with_added(point, &"z", ())?;
    assert_eq!(shapes.with_removed(space, Slot(2))?, point);

    // A shared shape never changes, and its id is never reused, so this cache needs no invalidation.
    let mut cache = (ShapeId::NONE, Slot(0));
    let (mut sum, mut misses) = (0, 0);
    for (shape, values) in [(point, &[1, 2][..]), (point, &[3, 4]), (space, &[5, 6, 7])] {
        if cache.0 != shape {
            cache = (shape, shapes.get(shape)?.find("y").expect("both shapes have the key").slot);
            misses += 1;
        }
        sum += values[cache.1.index()];
    }
    assert_eq!((sum, misses), (12, 2));
    println!("shapes alone: 3 loads, {misses} misses");
    Ok(())
}

/// The VM has record types of its own, and a site remembers where each has a field.
fn caches_alone() {
    let types: Vec<Vec<String>> =
        (0..100).map(|len| (0..len).map(|n| format!("field{n}")).chain(["y".into()]).collect()).collect();

    let (mut y, mut misses) = (GuardSite::new(), 0);
    for number in (0..types.len()).cycle().take(1000) {
        let offset = y.get_or_insert_with(number as u64, || {
            misses += 1;
            types[number].iter().position(|name| name == "y")
        });
        assert_eq!(offset, Some(number));
    }
    assert_eq!((misses, y.state()), (types.len(), State::Megamorphic));
    println!("caches alone: 1000 loads, {misses} misses");
}

fn main() -> Result<(), Error> {
    shapes_alone()?;
    caches_alone();
    Ok(())
}
