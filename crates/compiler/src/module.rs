//! CommonJS modules, which are the bodies of functions.

use hidden_class_bytecode::Script;

use crate::{CompileError, Goal, compile_as};

const HEAD: &str = "(function (exports, require, module, __filename, __dirname) ";

/// Compiles a module, to a script whose value is a function of `exports`, `require`, `module`, `__filename`
/// and `__dirname`. Positions are those in `source`.
///
/// # Errors
///
/// As for [`compile`](crate::compile).
pub fn compile_module(source: &str) -> Result<Script, CompileError> {
    let (comment, rest) = source.strip_prefix("#!").map_or(("", source), |rest| ("//", rest));
    let unwrap = |position: &mut u32| {
        *position = position.saturating_sub(HEAD.len() as u32 + 1).min(source.len() as u32)
    };
    let compiled = compile_as(&format!("{HEAD}{{{comment}{rest}\n}})"), Goal::Function { body: HEAD.len() });
    let mut script = compiled.map_err(|mut error| {
        unwrap(&mut error.position);
        error
    })?;
    for function in &mut script.functions {
        function
            .body
            .positions
            .iter_mut()
            .chain([&mut function.span.start, &mut function.span.end])
            .for_each(unwrap);
    }
    script.outline.classes.iter_mut().for_each(|class| unwrap(&mut class.position));
    // Like top-level code, it has no name.
    script.functions[1].name = script.functions[0].name;
    Ok(script)
}
