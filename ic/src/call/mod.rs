//! Call sites: bind an operation once for the types at hand, and reuse the rule while its guards hold.
//!
//! A [`CallSite`] performs one [`Operation`] on a receiver and any number of arguments. On a miss it asks
//! the receiver, if that is [`SelfBinding`], and otherwise the language's [`Binder`]. The answer becomes a
//! [`Rule`], which the VM's [`Rules`] own and share between the sites that have the same operation.
//!
//! As with properties, there is one copy of each answer, and withdrawing it there withdraws it from every
//! site. Nothing is borrowed while a binder or an action runs, so either may use the site again.
//!
//! ```
//! use hidden_class_ic::call::{Binding, CallSite, Language, Request, Rules, TypeKey, Verb};
//!
//! struct Toy;
//! impl Language for Toy {
//!     type Value = Option<i32>;
//!     type Name = &'static str;
//!     type Action = fn(i32, i32) -> i32;
//!     type Failure = &'static str;
//!
//!     fn type_of(value: &Option<i32>) -> TypeKey {
//!         TypeKey::new(value.is_some().into())
//!     }
//! }
//!
//! fn binder(request: &Request<'_, Toy>) -> Binding<Toy> {
//!     match request.operands().all(Option::is_some) {
//!         true => Binding::<Toy>::action(i32::wrapping_add),
//!         false => Binding::failure("nil is not a number"),
//!     }
//! }
//!
//! let rules = Rules::new(); // one for each VM
//! let plus = CallSite::new(&rules, Verb::Binary("+"));
//! assert_eq!(plus.bind(&Some(1), &[Some(2)], &binder).outcome().map(|add| add(1, 2)), Ok(3));
//! assert_eq!(plus.bind(&Some(1), &[None], &binder).outcome().err(), Some(&"nil is not a number"));
//! assert_eq!(rules.len(), 2);
//! ```

mod binding;
mod language;
mod operation;
mod rule;
mod rules;
mod site;
mod table;
mod watch;

pub use binding::{Binder, Binding, Guard, Request, SelfBinding};
pub use language::{Language, TypeKey};
pub use operation::{Operation, StaticType, Verb};
pub use rule::Rule;
pub use rules::Rules;
pub use site::CallSite;
pub use watch::Watch;
