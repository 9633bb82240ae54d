//! Declared types register themselves.

use hidden_class_meta::{Declared, Registry, declare};

struct Fruit;
struct Pear(Fruit);
struct Apple(Fruit);
struct Quince(Fruit);
struct Seedling(Apple);
declare!(class Pear extends Fruit as 0);
declare!(class Quince extends Fruit as 0);
declare!(class Seedling extends Apple as 0);
declare!(final class Apple extends Fruit as 0);
declare!(class Fruit);

#[test]
fn every_valid_type_is_listed_by_name_whichever_was_used_first() {
    Quince::class();
    let descendants = Registry::new().descendants(Fruit::class()).unwrap();
    assert_eq!(format!("{descendants:?}"), "[Apple, Pear, Quince]");
}
