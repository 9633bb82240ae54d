//! JavaScript objects, on the library's model.
//!
//! The model does all look-up, inheritance and caching of named properties. What is left here is what
//! only JavaScript has: elements, descriptors, the order of keys, properties made on demand, and
//! proxies. A method that returns no `JsResult` runs no script, and so sees a proxy as empty and without a
//! prototype.

mod access;
mod assign;
mod computed;
mod construct;
mod copy;
mod create;
mod define;
mod descriptor;
mod elements;
mod integrity;
mod keys;
mod known;
mod lazy;
mod own;
mod plan;
mod proxy;
mod sizing;
mod trap;

pub(crate) use access::{GETTER, SETTER, accessor, answered, data, is_map};
pub(crate) use assign::Verdict;
pub(crate) use computed::Computed;
#[cfg(feature = "jit")]
pub(crate) use computed::name_of;
pub(crate) use create::{DEFAULT_CAPACITY, root};
pub(crate) use descriptor::Descriptor;
pub(crate) use elements::{LENGTH, MAX_DENSE, MAX_SAFE_INTEGER, quick_length};
pub(crate) use integrity::Integrity;
pub(crate) use keys::KeyList;
pub(crate) use known::{Known, Sites};
pub(crate) use own::{DEFINED_KEYS, Property};
pub(crate) use plan::{Plan, Plans, is_record};
pub(crate) use proxy::{Proxy, call as call_proxy};
#[cfg(feature = "jit")]
pub(crate) use sizing::MAX_CAPACITY;
pub(crate) use sizing::{Samples, SizedBy};

/// Why the model cannot refuse an id of this VM's.
pub(crate) const OWN_SHAPE: &str = "a live object has a live shape, and the change was checked";
