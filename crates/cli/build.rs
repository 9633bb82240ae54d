//! Link options that make `hcjs` start sooner on GNU/Linux. Each is used only if this system has what it needs.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET").unwrap_or_default();
    // The answers below are about the system that builds.
    if !target.ends_with("-linux-gnu") || env::var("HOST") != Ok(target) {
        return;
    }
    // With the unwinder inside, there is one library fewer to load.
    if answer("cc", "-print-file-name=libgcc_eh.a").is_some_and(|path| Path::new(&path).is_absolute()) {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    // The loader then reads a fiftieth as much.
    if glibc_version() >= Some((2, 36)) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn answer(program: &str, argument: &str) -> Option<String> {
    let output = Command::new(program).arg(argument).output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().into())
}

fn glibc_version() -> Option<(u32, u32)> {
    let answer = answer("getconf", "GNU_LIBC_VERSION")?;
    let mut numbers = answer.strip_prefix("glibc ")?.split('.').map(|number| number.parse().ok());
    Some((numbers.next()??, numbers.next()??))
}
