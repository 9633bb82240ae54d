//! Declared conversions, and the choice among those that lead from one class to another.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cell::RefCell;

use crate::meta::{Class, ClassId, WeakClass};

/// How an instance of one class becomes one of another.
#[derive(Clone, Debug)]
pub enum Conversion<C> {
    /// It serves as it is, wherever the other is needed.
    Free,
    /// This code converts it, wherever the other is needed.
    Implicit(C),
    /// This code converts it, but only when a program asks.
    Explicit(C),
}

impl<C> Conversion<C> {
    pub(super) fn into_code(self) -> Option<C> {
        match self {
            Self::Free => None,
            Self::Implicit(code) | Self::Explicit(code) => Some(code),
        }
    }
}

/// A conversion that applies to some class.
pub(super) struct Route<C> {
    pub(super) from: Class,
    pub(super) to: Class,
    pub(super) conversion: Conversion<C>,
}

impl<C> Route<C> {
    pub(super) fn is_implicit(&self) -> bool {
        !matches!(self.conversion, Conversion::Explicit(_))
    }

    /// The nearer source wins, and for one source, the target that is nearer to the wanted type.
    pub(super) fn beats(&self, other: &Self) -> bool {
        if self.from == other.from {
            other.to.is_subclass_of(&self.to)
        } else {
            self.from.is_subclass_of(&other.from)
        }
    }
}

struct Declared<C> {
    from: WeakClass,
    to: WeakClass,
    conversion: Conversion<C>,
}

/// By the id of the source, and then that of the target.
pub(super) struct Conversions<C>(RefCell<BTreeMap<ClassId, BTreeMap<ClassId, Declared<C>>>>);

impl<C: Clone> Conversions<C> {
    pub(super) fn new() -> Self {
        Self(RefCell::default())
    }

    pub(super) fn add(&self, from: &Class, to: &Class, conversion: Conversion<C>) {
        let declared = Declared { from: from.downgrade(), to: to.downgrade(), conversion };
        let _replaced = self.0.borrow_mut().entry(from.id()).or_default().insert(to.id(), declared);
    }

    pub(super) fn sweep(&self) {
        for declared in self.0.take().into_values().flat_map(BTreeMap::into_values) {
            if let Some((from, to)) = declared.from.upgrade().zip(declared.to.upgrade()) {
                self.add(&from, &to, declared.conversion);
            }
        }
    }

    /// The conversions that apply to an instance of `class`: by source, nearest first, and then by name.
    pub(super) fn of(&self, class: &Class) -> Vec<Route<C>> {
        let (all, mut routes) = (self.0.borrow(), Vec::new());
        for from in class.lineage().rev() {
            let start = routes.len();
            routes.extend(all.get(&from.id()).into_iter().flat_map(BTreeMap::values).filter_map(
                |declared| {
                    Some(Route {
                        from: from.clone(),
                        to: declared.to.upgrade()?,
                        conversion: declared.conversion.clone(),
                    })
                },
            ));
            routes[start..].sort_by(|a, b| a.to.name().cmp(b.to.name()));
        }
        routes
    }
}
