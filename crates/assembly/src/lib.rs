//! The modules of `hcjs`, and the assemblies that hold them compiled.
//!
//! A [`Module`] is one file, ready to run on any number of engines. A [`Resolver`] finds the modules that a
//! script requires: [`Files`] on the disk, and an [`Assembly`] in itself. A [`Builder`] makes an assembly.

mod assembly;
mod builder;
mod built;
mod error;
mod files;
mod format;
mod inspect;
mod module;
mod resolver;

pub use assembly::Assembly;
pub use builder::Builder;
pub use built::Built;
pub use error::Error;
pub use files::Files;
pub use format::{Item, Manifest, Section};
pub use module::{Kind, Module};
pub use resolver::{Resolver, candidates, folder_of};
