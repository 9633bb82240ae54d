//! Overloaded calls while classes, members and conversions come and go. Two binders get the same changes,
//! and one of them caches nothing.

use hidden_class::binder::{BindError, ClassBinder, Conversion, Reflective, Target, type_key};
use hidden_class::ic::call::{CallSite, Language, Rules, TypeKey, Verb};
use hidden_class::meta::{Class, Definition, Member, Registry};

use crate::{Dice, Driver};

const CLASSES: usize = 8;
const NAMES: [&str; 3] = ["meet", "eat", "()"];
/// Two for each name.
const SITES: usize = 2 * NAMES.len();

/// Classes and names are given by number. Of two arguments or parameters, either may be left out.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub enum Step {
    Call {
        site: usize,
        receiver: usize,
        arguments: [Option<usize>; 2],
    },
    AddMethod {
        class: usize,
        name: usize,
        parameters: [Option<usize>; 2],
    },
    RemoveMethods {
        class: usize,
        name: usize,
    },
    AddConversion {
        from: usize,
        to: usize,
    },
    /// Lets go of a class, and defines another in its place.
    Replace {
        class: usize,
        parent: usize,
    },
    Sweep,
}

struct Toy;

impl Language for Toy {
    type Value = Class;
    type Name = String;
    type Action = Target<usize>;
    type Failure = BindError;

    fn type_of(class: &Class) -> TypeKey {
        type_key(class)
    }
}

/// A value is only its class, and code is the number of the step that added it.
impl Reflective for Toy {
    type Code = usize;
    type Context = ();

    fn class_of((): &(), class: &Class) -> Class {
        class.clone()
    }

    fn identity() -> usize {
        usize::MAX
    }
}

/// The code that a call runs, with that of its conversions; or else the error.
fn call(binder: &ClassBinder<Toy>, site: &CallSite<Toy>, receiver: &Class, arguments: &[Class]) -> String {
    let (rule, mut ran) = (site.bind(receiver, arguments, binder), Vec::new());
    let result = rule.outcome().map_err(BindError::to_string).and_then(|target| {
        target.call(receiver, arguments, |&code, receiver, _| {
            ran.push(code);
            Ok(receiver.clone())
        })
    });
    result.err().unwrap_or_else(|| format!("{ran:?}"))
}

impl Driver for Step {
    const MAX_STEPS: usize = 300;

    fn draw(dice: &mut Dice<'_>) -> Self {
        let (class, other, name) = (dice.below(CLASSES), dice.below(CLASSES), dice.below(NAMES.len()));
        let list = [Some(other), dice.below(2 * CLASSES).checked_sub(CLASSES)];
        match dice.below(32) {
            0..20 => Self::Call { site: dice.below(SITES), receiver: class, arguments: list },
            20..26 => Self::AddMethod { class, name, parameters: list },
            26 => Self::RemoveMethods { class, name },
            27 => Self::AddConversion { from: class, to: other },
            28..31 => Self::Replace { class, parent: other },
            _ => Self::Sweep,
        }
    }

    fn run(setting: u8, steps: &[Self]) {
        let capacity = [1, 5, 20, 10_000][usize::from(setting % 4)];
        let binders =
            [capacity, 0].map(|capacity| ClassBinder::<Toy>::with_rules(Rules::with_capacity(capacity)));
        let verb = |name| if name == "()" { Verb::Call } else { Verb::Invoke(String::from(name)) };
        let sites = binders
            .each_ref()
            .map(|binder| Vec::from_iter((0..SITES).map(|n| binder.site(verb(NAMES[n / 2])))));
        let (mut registry, mut classes) = (Registry::new(), vec![Class::root().clone()]);
        for n in 1..=CLASSES {
            classes
                .push(registry.define(Definition::class(format!("C{n}")).extends(&classes[n / 2])).unwrap());
        }
        classes.remove(0);

        // Every call is made again after each change, so that no stale rule goes unused.
        let mut calls = Vec::new();
        for (count, step) in steps.iter().enumerate() {
            let listed = |classes: &[Class], list: [Option<usize>; 2]| -> Vec<Class> {
                list.into_iter().flatten().map(|n| classes[n].clone()).collect()
            };
            let mut again = calls.len().saturating_sub(12);
            match *step {
                Self::Call { site, receiver, arguments } => {
                    again = calls.len();
                    calls.push((site, receiver, arguments));
                }
                Self::AddMethod { class, name, parameters } => {
                    let parameters = listed(&classes, parameters);
                    let method =
                        || parameters.iter().fold(Member::method(NAMES[name]), |m, p| m.parameter("x", p));
                    binders.iter().for_each(|binder| binder.add_member(&classes[class], method(), count));
                }
                Self::RemoveMethods { class, name } => {
                    binders.iter().for_each(|binder| _ = binder.remove_members(&classes[class], NAMES[name]));
                }
                Self::AddConversion { from, to } => binders.iter().for_each(|binder| {
                    binder.add_conversion(&classes[from], &classes[to], Conversion::Implicit(count));
                }),
                Self::Replace { class, parent } => {
                    let definition = Definition::class(format!("R{count}")).extends(&classes[parent]);
                    classes[class] = registry.define(definition).unwrap();
                }
                Self::Sweep => binders.iter().for_each(ClassBinder::sweep),
            }
            for &(site, receiver, arguments) in &calls[again..] {
                let (receiver, arguments) = (&classes[receiver], listed(&classes, arguments));
                let [cached, fresh] =
                    [0, 1].map(|n| call(&binders[n], &sites[n][site], receiver, &arguments));
                assert_eq!(cached, fresh);
            }
            assert!(binders[0].rules().len() <= capacity);
        }
    }
}
