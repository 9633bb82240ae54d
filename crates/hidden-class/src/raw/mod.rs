//! All of the crate's unsafe code, behind types that are safe to use in any way.

#![allow(unsafe_code)]

mod handle;
mod site;
mod slots;

pub(crate) use handle::{Body, Handle, Registry};
pub(crate) use site::SiteCell;

#[cold]
#[inline(never)]
pub(crate) fn fail(message: &'static str) -> ! {
    panic!("{message}")
}
