//! Runs a program on hidden classes, and then says which of its sites are slow, and why.

use std::cell::OnceCell;
use std::io::Write;
use std::rc::Rc;

use hidden_class::explain::Position;

use crate::code::{Result, fail};
use crate::hidden_classes::HiddenClasses;
use crate::objects::Objects;
use crate::{compiler, interpreter};

pub fn explain(source: &str, output: &mut dyn Write) -> Result<()> {
    let objects = HiddenClasses::default();
    // Compiling makes shapes, so recording starts first. No name is asked for until a site runs.
    let names = Rc::new(OnceCell::<Vec<String>>::new());
    let known = names.clone();
    objects.0.explain(move |&symbol| known.get().expect("the program is compiled")[symbol as usize].clone());

    let program = compiler::compile(source, objects.clone())?;
    for (class, name) in program.classes.iter().zip(names.get_or_init(|| program.names.clone())) {
        if let Some((class, _)) = class {
            class.methods.name_prototype(name);
        }
    }
    let ran = interpreter::run(&program, output, |line| objects.at(line));
    let report = objects.0.report(|Position(line)| format!("line {line}"));
    write!(output, "{report}").or_else(|error| fail(1, error)).and(ran)
}
