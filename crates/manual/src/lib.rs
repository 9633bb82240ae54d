//! The manual's tools. Its pages are tested here, since a published crate holds no file from outside its folder.

mod chart;
mod figures;

use std::path::{Path, PathBuf};

pub use self::chart::draw;
pub use self::figures::{Panel, panels};

/// The page that the chart is drawn from.
pub const FIGURES: &str = "docs/performance.md";
/// Where the chart is kept.
pub const CHART: &str = "docs/shapes.svg";

/// A path from the top of the checkout.
pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {
        /// The pages whose Rust examples run as tests.
        pub const TESTED: &[&str] = &[$($path),*];
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../../", $path))]
            mod $name {}
        )*
    };
}

pages! {
    call_sites = "docs/call-sites.md",
    classes = "docs/classes.md",
    embedding = "docs/embedding.md",
    explain = "docs/explain.md",
    library = "docs/library.md",
    limits = "docs/limits.md",
    modules = "docs/modules.md",
    own_cells = "docs/own-cells.md",
    readme = "README.md",
    shapes = "docs/shapes.md",
}
