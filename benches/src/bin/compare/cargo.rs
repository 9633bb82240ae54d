//! Builds hcjs, and learns from Cargo's messages where the binary is.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::error::Error;

/// Builds hcjs in release mode and returns its path.
pub fn build_hcjs() -> Result<PathBuf, Error> {
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["build", "--release", "--package", "hidden-class-cli", "--bin", "hcjs"])
        .args(["--manifest-path", concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.toml")])
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| Error::Build(format!("cargo did not start: {error}")))?;
    if !output.status.success() {
        return Err(Error::Build(format!("cargo ended with {}", output.status)));
    }
    executable(&String::from_utf8_lossy(&output.stdout))
        .ok_or_else(|| Error::Build("cargo named no executable; pass --hcjs PATH".into()))
}

/// Reads the last `executable` field that is not null.
fn executable(messages: &str) -> Option<PathBuf> {
    let mut messages = messages.lines().rev().filter_map(|line| line.parse::<serde_json::Value>().ok());
    messages.find_map(|message| message["executable"].as_str().map(PathBuf::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_binary_among_libraries() {
        let messages = r#"{"reason":"compiler-artifact","executable":null,"fresh":true}
{"reason":"compiler-artifact","executable":"/a \"b\"\\c/release/hcjs","fresh":true}
{"reason":"build-finished","success":true}"#;
        assert_eq!(executable(messages), Some(r#"/a "b"\c/release/hcjs"#.into()));
    }

    #[test]
    fn rejects_messages_without_a_whole_path() {
        assert_eq!(executable(r#"{"executable":null}"#), None);
        assert_eq!(executable(r#"{"executable":"/cut"#), None);
    }
}
