//! Compares generated scripts with the `node` on PATH. The argument is their number.

use std::io::{self, Write};
use std::process::{Command, ExitCode, Stdio};

use hidden_class_fuzz::scripts::{Step, evaluate, source};
use hidden_class_fuzz::{Driver, seeded};
use hidden_class_vm::Options;

/// Runs each of a list of scripts in a scope of its own, and prints the list of their logs.
const RUNNER: &str = "const scripts = JSON.parse(fs.readFileSync(0, 'utf8'));
    const logOf = (script, scope = {}) => (vm.runInNewContext(script, scope, { microtaskMode: 'afterEvaluate' }), scope.log);
    console.log(JSON.stringify(scripts.map(script => logOf(script))))";

fn node(sources: &[String]) -> io::Result<Vec<String>> {
    let mut node =
        Command::new("node").args(["-e", RUNNER]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    node.stdin.take().expect("it is piped").write_all(&serde_json::to_vec(sources)?)?;
    Ok(serde_json::from_slice(&node.wait_with_output()?.stdout)?)
}

fn main() -> io::Result<ExitCode> {
    let count = std::env::args().nth(1).map_or(Ok(1000), |count| count.parse()).map_err(io::Error::other)?;
    let cases: Vec<_> = seeded(count).map(|bytes| Step::case(&bytes).1).collect();
    let sources: Vec<_> = cases.iter().map(|steps| source(steps)).collect();
    let mut differing = 0;
    for (seed, theirs) in node(&sources)?.iter().enumerate() {
        let ours = evaluate(&sources[seed], Options::default());
        // Each step logs one line.
        let mut lines = ours.lines().zip(theirs.lines()).enumerate();
        if let Some((last, (ours, theirs))) = lines.find(|(_, (ours, theirs))| ours != theirs) {
            cases[seed][..=last].iter().for_each(|Step(code)| println!("step(() => {code});"));
            println!("// Seed {seed}, after the prelude:\n// hcjs: {ours}\n// node: {theirs}");
            differing += 1;
        }
    }
    println!("{differing} of {count} scripts differ");
    Ok(if differing == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
