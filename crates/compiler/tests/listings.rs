//! Compares the bytecode of each `listings/NAME.js` with `listings/NAME.txt`.
//!
//! `UPDATE_LISTINGS=1 cargo test -p hidden-class-compiler --test listings` rewrites the listings.

use std::path::Path;
use std::{env, fs};

fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/listings").join(name);
    let source = fs::read_to_string(path.with_extension("js")).unwrap();
    let script = hidden_class_compiler::compile(&source).unwrap();
    script.verify().unwrap();
    let (listing, path) = (script.to_string(), path.with_extension("txt"));
    if env::var_os("UPDATE_LISTINGS").is_some() {
        fs::write(&path, &listing).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap();
    for (index, (line, expected)) in listing.lines().zip(expected.lines()).enumerate() {
        assert_eq!(line, expected, "{}:{}", path.display(), index + 1);
    }
    assert_eq!(listing.lines().count(), expected.lines().count());
}

macro_rules! listings {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            check(stringify!($name));
        })*
    };
}

listings!(
    arguments, calls, classes, conditions, coroutines, exceptions, globals, loops, objects, operators,
    patterns, variables
);
