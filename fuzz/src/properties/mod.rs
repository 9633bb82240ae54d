//! Sequences of property operations through warm sites, against ordered lists with parent links.

pub mod model;
pub mod objects;

use hidden_class::{Caching, Flags, Limits, Options};

use crate::Driver;

/// Checks the case of these bytes, on a `Model` or on `Object`s.
pub fn check(bytes: &[u8]) {
    match bytes.split_first() {
        Some((which, rest)) if which % 2 == 0 => model::Step::check(rest),
        Some((_, rest)) => objects::Step::check(rest),
        None => {}
    }
}

/// The attributes that a step can ask for.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum Kind {
    Plain,
    ReadOnly,
    Permanent,
    Accessor,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Plain, Self::ReadOnly, Self::Permanent, Self::Accessor];

    fn flags(self) -> Flags {
        [Flags::PLAIN, Flags::CONFIGURABLE, Flags::WRITABLE, Flags::ACCESSOR | Flags::CONFIGURABLE]
            [self as usize]
    }
}

/// Mostly tiny budgets, so that dictionaries, eviction and reclamation happen all the time.
fn options(setting: u8) -> Options {
    let (default, digit) = (Options::default(), |place: u8| usize::from(setting >> (2 * place) & 3));
    let few = Limits { properties: 3, properties_on_delete: 2, delete_shapes_per_root: 2, ..default.limits };
    Options {
        caching: [Caching::On, Caching::On, Caching::Verify, Caching::Off][digit(0)],
        limits: [default.limits, default.limits, few, Limits { shared_bytes: 4000, ..default.limits }]
            [digit(1)],
        cached_answers: [default.cached_answers, default.cached_answers, 400, 3 + 6 * digit(3)][digit(2)],
    }
}
