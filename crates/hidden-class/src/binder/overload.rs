//! Choosing among overloads.
//!
//! One wins if, against each other that accepts the arguments, it fits no argument worse and some better.
//! So the choice does not depend on the order of declaration.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::conversion::{Conversions, Route};
use crate::meta::{Class, Type};

/// How one parameter takes its argument.
pub(super) struct Fit<C> {
    parameter: Class,
    /// The conversions that would do. There are none if the argument is an instance as it is.
    pub(super) routes: Vec<Route<C>>,
}

/// The one item that beats all the others, or else those that none beats.
pub(super) fn best<T>(mut items: Vec<T>, beats: impl Fn(&T, &T) -> bool) -> Result<T, Vec<T>> {
    let others = |index: usize| items.iter().enumerate().filter(move |&(other, _)| other != index);
    let wins = |&index: &usize| others(index).all(|(_, other)| beats(&items[index], other));
    if let Some(index) = (0..items.len()).find(wins) {
        return Ok(items.swap_remove(index));
    }
    let mut ties: Vec<_> =
        (0..items.len()).map(|index| !others(index).any(|(_, other)| beats(other, &items[index]))).collect();
    // Conversions need not be transitive, so a tie may be no simple one. All are then to blame.
    if ties.iter().filter(|&&tie| tie).count() < 2 {
        ties.fill(true);
    }
    Err(items.into_iter().zip(ties).filter_map(|(item, tie)| tie.then_some(item)).collect())
}

impl<C: Clone> Conversions<C> {
    /// How parameters of these types take these arguments, if they do.
    pub(super) fn fit(&self, parameters: &[&Type], arguments: &[Class]) -> Option<Vec<Fit<C>>> {
        let fit = |(ty, argument): (&&Type, &Class)| {
            let is_instance = ty.accepts(argument);
            let mut routes = if is_instance { Vec::new() } else { self.of(argument) };
            routes.retain(|route| route.is_implicit() && ty.accepts(&route.to));
            let parameter = ty.class().unwrap_or_else(|| Class::root().clone());
            (is_instance || !routes.is_empty()).then_some(Fit { parameter, routes })
        };
        (parameters.len() == arguments.len()).then(|| parameters.iter().zip(arguments).map(fit).collect())?
    }

    pub(super) fn beats(&self, a: &[Fit<C>], b: &[Fit<C>], arguments: &[Class]) -> bool {
        let orders = a.iter().zip(b).zip(arguments).map(|((a, b), argument)| self.compare(a, b, argument));
        let orders: Vec<_> = orders.collect();
        orders.contains(&Ordering::Greater) && !orders.contains(&Ordering::Less)
    }

    /// The argument's own class is best. Then comes the type that can stand for the other, as a subtype or
    /// by a conversion; and then the one that needs no conversion.
    fn compare(&self, a: &Fit<C>, b: &Fit<C>, argument: &Class) -> Ordering {
        let merit = |own: &Fit<C>, other: &Fit<C>| {
            let is_subtype = own.parameter.is_subclass_of(&other.parameter);
            let converts =
                |route: &Route<C>| route.is_implicit() && route.to.is_subclass_of(&other.parameter);
            let stands_for = is_subtype || self.of(&own.parameter).iter().any(converts);
            (own.parameter == *argument, is_subtype, stands_for, own.routes.is_empty())
        };
        merit(a, b).cmp(&merit(b, a))
    }
}
