//! A process that runs tests, so that a crash or a hang costs one test only.
//!
//! It reads a test's name on a line and answers on a line. After a hang or a panic it says why and ends.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, panic, thread};

use crate::case::Runner;
use crate::lists::Scope;
use crate::{Options, Outcome};

/// As much as the main thread of `hcjs` usually has.
const STACK_BYTES: usize = 8 << 20;
/// The most characters of a failure's message to keep.
const MESSAGE_CHARACTERS: usize = 200;

const OUT_OF_SCOPE: &str = "skip";
const PASSED: &str = "pass";
const FAILED: &str = "fail ";
const FATAL: &str = "fatal ";

/// The first line of a message, without anything that a terminal would obey.
fn one_line(message: &str) -> String {
    let line = message.lines().next().unwrap_or_default().chars().take(MESSAGE_CHARACTERS);
    line.map(|character| if character.is_control() { '\u{fffd}' } else { character }).collect()
}

/// The worker's side.
pub fn serve(options: Options) -> io::Result<()> {
    let ((names, requests), (answer, answers)) = (mpsc::channel::<String>(), mpsc::channel());
    let last_words = answer.clone();
    panic::set_hook(Box::new(move |panic| {
        let _ = last_words.send(format!("{FATAL}{}", one_line(&panic.to_string().replace('\n', " "))));
    }));
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let settings = hidden_class_vm::Options {
            caching: options.caches,
            gc_stress: options.gc_stress,
            jit: options.jit,
        };
        let runner = Runner { checkout: &options.checkout, scope: Scope::new(), options: settings };
        requests.iter().try_for_each(|name| {
            answer.send(match runner.run(&name) {
                Outcome::OutOfScope => OUT_OF_SCOPE.into(),
                Outcome::Passed => PASSED.into(),
                Outcome::Failed(cause) => format!("{FAILED}{}", one_line(&cause)),
            })
        })
    })?;
    for name in io::stdin().lines() {
        names.send(name?).map_err(io::Error::other)?;
        let answer = answers.recv_timeout(Duration::from_secs(options.timeout));
        let answer = answer.unwrap_or_else(|_| format!("{FATAL}timed out after {} s", options.timeout));
        writeln!(io::stdout(), "{answer}")?;
        if answer.starts_with(FATAL) {
            break;
        }
    }
    Ok(())
}

/// The other side. It starts a process, with this one's options, whenever it has none.
#[derive(Default)]
pub struct Worker(Option<(Child, BufReader<ChildStdout>)>);

impl Worker {
    pub fn run(&mut self, test: &str) -> io::Result<Outcome> {
        let (child, answers) = match &mut self.0 {
            Some(running) => running,
            none => none.insert(start()?),
        };
        let mut answer = String::new();
        child.stdin.as_mut().expect("it is piped").write_all(format!("{test}\n").as_bytes())?;
        answers.read_line(&mut answer)?;
        let answer = answer.trim_end_matches('\n');
        Ok(match (answer, answer.strip_prefix(FAILED)) {
            (OUT_OF_SCOPE, _) => Outcome::OutOfScope,
            (PASSED, _) => Outcome::Passed,
            (_, Some(cause)) => Outcome::Failed(cause.into()),
            (_, None) => {
                let status = child.wait()?;
                self.0 = None;
                let cause = answer.strip_prefix(FATAL).map(String::from);
                Outcome::Failed(cause.unwrap_or_else(|| format!("crashed with {status}")))
            }
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.0.as_mut().map(|(child, _)| child.wait());
    }
}

fn start() -> io::Result<(Child, BufReader<ChildStdout>)> {
    let mut command = Command::new(env::current_exe()?);
    command.arg("--worker").args(env::args_os().skip(1)).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn()?;
    let answers = BufReader::new(child.stdout.take().expect("it is piped"));
    Ok((child, answers))
}
