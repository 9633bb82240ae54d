//! Decides whether instruction handlers may jump straight to one another.
//!
//! Stable Rust does not promise that a call in tail position reuses its frame. Optimised builds for
//! these targets do, so long as a handler keeps nothing on the stack; other builds return to a loop.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    let optimised = matches!(var("OPT_LEVEL").as_deref(), Ok("2" | "3"));
    let flags = var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let instrumented = var("CARGO_CFG_DEBUG_ASSERTIONS").is_ok()
        || ["sanitizer", "instrument", "opt-level", "profile-generate"]
            .iter()
            .any(|flag| flags.contains(flag));
    if optimised && !instrumented && var("CARGO_CFG_UNIX").is_ok() {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
