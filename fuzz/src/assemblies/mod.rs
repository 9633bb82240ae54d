//! Assemblies that are damaged behind their checksums. Each must be refused, or else run without a panic
//! or a bad access, whatever it then computes.

use std::sync::{Arc, LazyLock, mpsc};
use std::thread;
use std::time::Duration;

use hidden_class_vm::modules::{Assembly, Builder, Files, Module};
use hidden_class_vm::{Engine, Interrupt, Jit, Limits, Options};

use crate::{Dice, Driver};

/// Damage often makes a loop endless.
const PATIENCE: Duration = Duration::from_millis(30);

/// Small programs, so that most damage is to code that runs. They are apart by a blank line.
const SOURCES: &str = include_str!("programs.js");

/// Each with the place of its bytecode.
static ORIGINALS: LazyLock<Vec<(Vec<u8>, std::ops::Range<usize>)>> = LazyLock::new(|| {
    let build = |source| {
        let builder =
            Builder { entry_points: vec![Module::script("main.js", source).unwrap()], ..Builder::default() };
        let bytes = builder.build(&Files::default()).unwrap().bytes;
        let assembly = Arc::new(Assembly::from_bytes(&*bytes).unwrap());
        Engine::new(Options::default(), std::io::sink()).run_assembly(&assembly).unwrap();
        let [_, code, outline] = assembly.manifest().items[0].sections.map(|section| section.len as usize);
        let end = bytes.len() - outline;
        (bytes, end - code..end)
    };
    SOURCES.split("\n\n").map(build).collect()
});

/// Checks the damage of these bytes.
pub fn check(bytes: &[u8]) {
    Step::check(bytes);
}

/// A change to some bytes. Places are taken modulo the length of the bytecode, in which most operands are one byte.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub enum Step {
    Set {
        at: usize,
        byte: u8,
    },
    Add {
        at: usize,
        amount: i8,
    },
    Copy {
        at: usize,
        from: usize,
        len: usize,
    },
    /// Unlike the others, it may be anywhere in the file.
    Envelope {
        at: usize,
        byte: u8,
    },
}

impl Driver for Step {
    const MAX_STEPS: usize = 12;

    fn draw(dice: &mut Dice<'_>) -> Self {
        let (kind, at) = (dice.below(16), dice.below(1 << 16));
        match kind {
            0..5 => Self::Set { at, byte: dice.byte() % 16 },
            5..8 => Self::Set { at, byte: dice.byte() },
            8..13 => Self::Add { at, amount: dice.pick(&[-2, -1, 1, 2]) },
            13..15 => Self::Copy { at, from: dice.below(1 << 16), len: 1 + dice.below(8) },
            _ => Self::Envelope { at, byte: dice.byte() },
        }
    }

    /// `setting` picks the program and, with its top three bits set, collector stress.
    fn run(setting: u8, steps: &[Self]) {
        let (mut bytes, code) = ORIGINALS[usize::from(setting % 32) % ORIGINALS.len()].clone();
        let (place, len) = (|at: usize| code.start + at % code.len(), bytes.len());
        for step in steps {
            match *step {
                Self::Set { at, byte } => bytes[place(at)] = byte,
                Self::Add { at, amount } => bytes[place(at)] = bytes[place(at)].wrapping_add_signed(amount),
                Self::Copy { at, from, len } => {
                    (0..len).for_each(|n| bytes[place(at + n)] = bytes[place(from + n)])
                }
                Self::Envelope { at, byte } => bytes[at % len] = byte,
            }
        }
        let Ok(assembly) = Assembly::ignoring_checksums(bytes).map(Arc::new) else { return };
        let _ = assembly.inspect();
        if assembly.entry_points().is_err() {
            return;
        }
        let (interrupt, (running, ended)) = (Interrupt::new(), mpsc::channel::<()>());
        let limits = Limits { heap_bytes: Some(16 << 20), interrupt: Some(interrupt.clone()) };
        let mut engine = Engine::with_limits(
            Options {
                gc_stress: setting >= 0xe0,
                jit: [Jit::Off, Jit::Eager, Jit::Stress, Jit::Off][usize::from(setting >> 3) % 4],
                ..Options::default()
            },
            limits,
            std::io::sink(),
        );
        thread::scope(|scope| {
            let watchdog = scope.spawn(move || {
                let _ = ended.recv_timeout(PATIENCE);
                interrupt.request();
            });
            drop(engine.run_assembly(&assembly).map_err(|error| error.to_string()));
            drop(running);
            // A scope does not wait for the thread's locals to be freed, which would look like a leak.
            watchdog.join().expect("the watchdog does not panic");
        });
    }
}
