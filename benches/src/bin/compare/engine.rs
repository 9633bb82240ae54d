//! The engines, and how each is told to run several files as scripts in one global scope.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::Error;
use crate::process;
use crate::scratch::Scratch;

/// An engine that hcjs is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Peer {
    Node,
    Jsc,
    Qjs,
    Boa,
}

impl Peer {
    /// The name of the peer's binary.
    pub fn name(self) -> &'static str {
        match self {
            Self::Node => "node",
            Self::Jsc => "jsc",
            Self::Qjs => "qjs",
            Self::Boa => "boa",
        }
    }

    /// The flags that keep the peer to a tier, if it has that.
    pub fn flags(self, tier: Tier) -> Option<&'static [&'static str]> {
        Some(match (self, tier) {
            (Self::Node, Tier::Interpreter) => &["--jitless"],
            (Self::Node, Tier::Baseline) => &["--max-opt=1"],
            (Self::Jsc, Tier::Interpreter) => &["--useJIT=false"],
            (Self::Jsc, Tier::Baseline) => &["--useDFGJIT=false", "--useFTLJIT=false"],
            (Self::Qjs, Tier::Interpreter) => &["--script"],
            (Self::Node | Self::Jsc, Tier::Optimizing) | (Self::Boa, Tier::Interpreter) => &[],
            (Self::Qjs | Self::Boa, _) => return None,
        })
    }
}

/// The highest tier that the peers may use. Beside interpreters, hcjs is one too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tier {
    Interpreter,
    Baseline,
    Optimizing,
}

/// hcjs or an installed peer.
pub struct Engine {
    /// `None` for hcjs.
    peer: Option<Peer>,
    binary: PathBuf,
    flags: &'static [&'static str],
    /// A script that runs the files, for an engine that cannot run them as scripts itself.
    loader: Option<PathBuf>,
}

impl Engine {
    /// The engine under test.
    pub fn hcjs(binary: PathBuf, tier: Tier) -> Self {
        let flags: &[_] = if tier == Tier::Interpreter { &["--jit=off"] } else { &[] };
        Self { peer: None, binary, flags, loader: None }
    }

    /// Looks for `peer` on PATH.
    pub fn find(peer: Peer, tier: Tier, scratch: &Scratch) -> Result<Option<Self>, Error> {
        let Some(binary) = process::find(peer.name()) else { return Ok(None) };
        let loader = match peer {
            Peer::Node => Some(scratch.write("node_loader.cjs", include_str!("node_loader.js"))?),
            _ => None,
        };
        let flags = peer.flags(tier).or(peer.flags(Tier::Interpreter)).unwrap_or_default();
        Ok(Some(Self { peer: Some(peer), binary, flags, loader }))
    }

    /// The name that heads the engine's column.
    pub fn name(&self) -> &'static str {
        self.peer.map_or("hcjs", Peer::name)
    }

    /// Whether this is the engine under test.
    pub fn is_hcjs(&self) -> bool {
        self.peer.is_none()
    }

    /// The engine's executable file.
    pub fn binary(&self) -> &Path {
        &self.binary
    }

    /// The name with its flags, as a user would type it.
    pub fn invocation(&self) -> String {
        [&[self.name()], self.flags].concat().join(" ")
    }

    /// The engine's version, ready to print.
    pub fn version(&self) -> String {
        let version = match self.peer {
            // jsc has no option that tells its version.
            Some(Peer::Jsc) => debian_version(&self.binary),
            // qjs tells it atop its help, and then exits with a failing status.
            Some(Peer::Qjs) => Command::new(&self.binary)
                .arg("--help")
                .output()
                .ok()
                .and_then(|output| first_line(&String::from_utf8_lossy(&output.stdout))),
            _ => answer(Command::new(&self.binary).arg("--version")),
        };
        version.map_or_else(|| "unknown version".to_owned(), |version| process::escape(&version))
    }

    /// The command that runs `scripts` in order.
    pub fn command(&self, scripts: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(self.flags).args(&self.loader);
        for (index, script) in scripts.iter().enumerate() {
            // qjs runs only one file, and hands it the rest as arguments.
            if self.peer == Some(Peer::Qjs) && index + 1 < scripts.len() {
                command.arg("--include");
            }
            command.arg(script);
        }
        command
    }
}

/// The scripts that load an outside program: one that evens out the hosts, and then `files` in `dir`.
pub fn locate(dir: &Path, files: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let host = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/workloads/host.js"));
    let paths = [host].into_iter().chain(files.iter().map(|file| dir.join(file)));
    paths.map(|path| path.canonicalize().map_err(Error::file(&path))).collect()
}

/// The version of the Debian package that installed `binary`.
fn debian_version(binary: &Path) -> Option<String> {
    let binary = binary.canonicalize().ok()?;
    let owner = answer(Command::new("dpkg-query").args([OsStr::new("--search"), binary.as_os_str()]))?;
    let (package, _) = owner.split_once(": ")?;
    answer(Command::new("dpkg-query").args(["--show", "--showformat=${Version}", package]))
}

fn answer(command: &mut Command) -> Option<String> {
    first_line(&process::run(command).ok()?.stdout)
}

fn first_line(text: &str) -> Option<String> {
    text.lines().next().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(peer: Option<Peer>, loader: Option<&str>) -> Vec<String> {
        let flags = peer.and_then(|peer| peer.flags(Tier::Interpreter)).unwrap_or_default();
        let engine = Engine { peer, binary: "engine".into(), flags, loader: loader.map(PathBuf::from) };
        let command = engine.command(&[Path::new("a.js"), Path::new("b.js")]);
        command.get_args().map(|argument| argument.display().to_string()).collect()
    }

    #[test]
    fn every_engine_is_given_every_script() {
        assert_eq!(arguments(None, None), ["a.js", "b.js"]);
        assert_eq!(arguments(Some(Peer::Node), Some("load")), ["--jitless", "load", "a.js", "b.js"]);
        assert_eq!(arguments(Some(Peer::Jsc), None), ["--useJIT=false", "a.js", "b.js"]);
        assert_eq!(arguments(Some(Peer::Qjs), None), ["--script", "--include", "a.js", "b.js"]);
    }
}
