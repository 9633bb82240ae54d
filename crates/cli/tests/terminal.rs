//! Types at `hcjs` through a pseudo-terminal.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use nix::poll::{PollFd, PollFlags, poll};
use nix::pty::{Winsize, openpty};

/// How long to wait for output before a test is taken to hang.
const PATIENCE_MS: u16 = 60_000;
/// The line editor turns bracketed paste on when it takes the terminal, and off when it has a line.
const EDITING: &str = "\x1b[?2004h";
const ENTERED: &str = "\x1b[?2004l";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";

struct Terminal {
    child: Child,
    master: File,
    unread: Vec<u8>,
}

impl Terminal {
    fn start(arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let pty = openpty(&Winsize { ws_row: 24, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let stream = || pty.slave.try_clone().unwrap();
        // Only a controlling terminal turns Ctrl-C into a signal.
        let mut command = Command::new("setsid");
        command.args(["--ctty", env!("CARGO_BIN_EXE_hcjs")]).args(arguments);
        command
            .envs([("TERM", "xterm"), ("NO_COLOR", "1"), ("HCJS_HISTORY", "")])
            .envs(variables.iter().copied());
        let child = command.stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();
        Self { child, master: pty.master.into(), unread: Vec::new() }
    }

    fn repl(variables: &[(&str, &str)]) -> Self {
        let mut terminal = Self::start(&[], variables);
        terminal.until(EDITING);
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.master.write_all(keys.as_bytes()).unwrap();
    }

    /// What is shown before `end`.
    fn until(&mut self, end: &str) -> String {
        loop {
            let text = String::from_utf8_lossy(&self.unread).into_owned();
            if let Some(at) = self.unread.windows(end.len()).position(|part| part == end.as_bytes()) {
                self.unread.drain(..at + end.len());
                return text[..at].replace('\r', "").trim().into();
            }
            let ready =
                poll(&mut [PollFd::new(self.master.as_fd(), PollFlags::POLLIN)], PATIENCE_MS).unwrap();
            assert!(ready > 0, "no {end:?} in {text:?}");
            let mut bytes = [0; 4096];
            let count = self.master.read(&mut bytes).unwrap_or_else(|_| panic!("no {end:?} in {text:?}"));
            self.unread.extend(&bytes[..count]);
        }
    }

    /// Types a line, and returns what is shown before the next prompt.
    fn enter(&mut self, line: &str) -> String {
        self.press(&format!("{line}\r"));
        self.until(ENTERED);
        self.until(EDITING)
    }

    fn leave(mut self, keys: &str) {
        self.press(keys);
        self.until(ENTERED);
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn scratch(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_file(&path);
    path
}

#[test]
fn a_session_keeps_its_bindings_through_errors() {
    let mut repl = Terminal::repl(&[]);
    for (line, answer) in [
        ("let größe = 1; const b = 2; class C { x = größe }", "undefined"),
        ("new C()", "C { x: 1 }"),
        ("{a: 1}", "{ a: 1 }"),
        ("_.a + b", "3"),
        ("{ let inner = 'text'; inner }", "'text'"),
        ("{ a: 1 };", "{ a: 1 }"),
        ("throw { code: 7 }", "Uncaught { code: 7 }"),
        ("null.x", "TypeError: "),
        ("1 + )", "SyntaxError: "),
        ("let b", "already been declared"),
        ("(function f() { f() })()", "RangeError: "),
        (".nothing", "There is no command .nothing"),
        (".help", ".shape EXPR"),
        ("Promise.resolve(1).then(n => n + 1)", "Promise { 2 }"),
        ("Promise.resolve().then(() => print('job')); throw 1", "job\n<repl>:1:"),
        ("Promise.reject([1])", "Uncaught [ 1 ]"),
        ("require('./tests/app/data/sizes.json') instanceof Object", "true"),
        ("var _ = 'mine'", "undefined"),
        ("[größe, b]", "[ 1, 2 ]"),
        ("_", "'mine'"),
    ] {
        let shown = repl.enter(line);
        assert!(shown.contains(answer), "{line}: {shown}");
    }
    repl.leave(CTRL_D);
}

#[test]
fn exit_leaves_in_the_middle_of_an_entry() {
    let mut repl = Terminal::repl(&[]);
    assert_eq!(repl.enter("[1,"), "");
    repl.leave(".exit\r");
}

#[test]
fn an_entry_may_take_several_lines() {
    let mut repl = Terminal::repl(&[]);
    assert_eq!(["{ a: 1,", "b: `x", "y` }"].map(|line| repl.enter(line)), ["", "", "{ a: 1, b: 'x\\ny' }"]);
    // Lines that arrive together are all read.
    repl.press("[1,\r2]\r");
    repl.until("[ 1, 2 ]");
    repl.until(EDITING);
    repl.leave(".exit\r");
}

#[test]
fn ctrl_c_stops_a_loop_or_drops_the_input() {
    let mut repl = Terminal::repl(&[]);
    for spin in [
        "for (;;) try { if (++n == 1e6) print('go' + 'ing') } catch {}",
        "(function again() { if (++n == 1e3) print('go' + 'ing'); Promise.resolve().then(again) })()",
    ] {
        repl.press(&format!("var n = 0; {spin}\r"));
        repl.until("going\r\n");
        repl.press(CTRL_C);
        assert!(repl.until(EDITING).contains("The script was interrupted"));
        assert_eq!(repl.enter("n >= 1e3"), "true");
    }
    repl.enter("[1,");
    repl.press(&format!("2,{CTRL_C}"));
    repl.until(EDITING);
    assert_eq!(repl.enter("6 * 7"), "42");
}

#[test]
fn shapes_are_described() {
    let mut repl = Terminal::repl(&[]);
    repl.enter("class P { #id; x = 1; '\\x1b[2J' = 2 }; var p = new P, map = {}");
    let shape = repl.enter(".shape p");
    let table = "Prototype: P.prototype\nSlot  Key        Attributes\n   0  #id        private\n   \
                 1  x          writable, enumerable, configurable\n   \
                 2  '\\x1B[2J'  writable, enumerable, configurable";
    assert!(shape.ends_with(&format!(": shared\n{table}")), "{shape}");
    assert_eq!(repl.enter(".shape new P"), shape);
    repl.enter("for (let i = 0; i < 500; i++) map['k' + i] = i");
    for (expression, part) in [
        ("map", "a dictionary, which"),
        ("map", "... 400 more keys"),
        ("P.prototype", "a dictionary for life"),
        ("Object.freeze({ get a() {} })", "not extensible"),
        ("{ __proto__: null }", "Prototype: null\nNo properties"),
        ("[1, 2]", "2 elements"),
        ("new Proxy({}, {})", "A proxy"),
        ("3", "Only objects have shapes"),
        ("missing", "ReferenceError"),
    ] {
        let shown = repl.enter(&format!(".shape {expression}"));
        assert!(shown.contains(part), "{expression}: {shown}");
    }
}

#[test]
fn the_history_is_kept_and_private() {
    let path = scratch("history");
    let variables = [("HCJS_HISTORY", path.to_str().unwrap())];
    let mut repl = Terminal::repl(&variables);
    repl.enter("['名前',");
    repl.enter("2]");
    repl.leave(CTRL_D);
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(Terminal::repl(&variables).enter(UP), "[ '名前', 2 ]");
}

#[test]
fn a_history_that_cannot_be_read_is_left_alone() {
    let path = scratch("damaged-history");
    fs::write(&path, b"\xff\n").unwrap();
    let mut repl = Terminal::start(&[], &[("HCJS_HISTORY", path.to_str().unwrap())]);
    assert!(repl.until(EDITING).contains("the history will not be kept"));
    assert_eq!(repl.enter("1"), "1");
    assert_eq!(fs::read(&path).unwrap(), b"\xff\n");
}

#[test]
fn a_terminal_gets_colour_unless_it_is_refused() {
    let (plain, coloured) = ("[ 1, 'a' ]", "[ \x1b[33m1\x1b[39m, \x1b[32m'a'\x1b[39m ]");
    for (variables, shown) in [
        (&[("NO_COLOR", "")][..], coloured),
        (&[("NO_COLOR", "1")], plain),
        (&[("NO_COLOR", ""), ("TERM", "dumb")], plain),
    ] {
        assert_eq!(Terminal::start(&["-e", "console.log([1, 'a'])"], variables).until("\n"), shown);
    }
    assert_eq!(Terminal::repl(&[("NO_COLOR", "")]).enter("[1, 'a']"), coloured);
}
