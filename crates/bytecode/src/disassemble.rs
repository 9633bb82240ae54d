//! Prints a script, one instruction a line, with operands in the order of their declaration.
//!
//! `r3` is a register, `w8` a call window and `@5` a label. A malformed script prints too, with `?`
//! for whatever is missing.

use std::fmt::{self, Display, Formatter, Write};

use crate::operand::*;
use crate::{Function, Instruction, Script};

impl Display for Script {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for declaration in &self.declarations {
            write!(out, "declare {:?} ", declaration.kind)?;
            print_name(self, declaration.name, out)?;
            writeln!(out)?;
        }
        for (index, function) in self.functions.iter().enumerate() {
            if index > 0 || !self.declarations.is_empty() {
                writeln!(out)?;
            }
            write!(out, "function #{index} ")?;
            Listing { script: self, function }.fmt(out)?;
        }
        Ok(())
    }
}

fn print_name(script: &Script, name: Name, out: &mut Formatter) -> fmt::Result {
    let Some(text) = script.strings.get(name.0 as usize) else { return out.write_char('?') };
    out.write_char('"')?;
    for decoded in char::decode_utf16(text.iter().copied()) {
        match decoded {
            Ok('\'') => out.write_char('\'')?,
            Ok(character) => write!(out, "{}", character.escape_debug())?,
            Err(error) => write!(out, "\\u{{{:x}}}", error.unpaired_surrogate())?,
        }
    }
    out.write_char('"')
}

struct Listing<'a> {
    script: &'a Script,
    function: &'a Function,
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Function { name, kind, strict, parameters, registers, fields, .. } = *self.function;
        name.print(self, out)?;
        let mode = if strict { "strict" } else { "sloppy" };
        writeln!(
            out,
            " ({kind:?}, {mode}, parameters: {parameters}, registers: {registers}, fields: {fields})"
        )?;
        for (at, instruction) in self.function.body.code.iter().enumerate() {
            write!(out, "{at:5}  ")?;
            print_instruction(instruction, self, out)?;
            writeln!(out)?;
        }
        for handler in &self.function.body.handlers {
            let (start, end, target) = (handler.start.0, handler.end.0, handler.target.0);
            writeln!(out, "       catch @{start}..@{end} in r{} at @{target}", handler.exception.0)?;
        }
        Ok(())
    }
}

trait Operand {
    fn print(&self, listing: &Listing, out: &mut Formatter) -> fmt::Result;
}

macro_rules! print_operands {
    ($($($type:ident)|+ => |$operand:pat_param, $listing:pat_param, $out:ident| $body:expr;)*) => {
        $($(impl Operand for $type {
            fn print(&self, $listing: &Listing, $out: &mut Formatter) -> fmt::Result {
                let $operand = *self;
                $body
            }
        })+)*
    };
}

print_operands! {
    bool | i32 | u16 | ErrorType | Member | TypeName => |plain, _, out| write!(out, "{plain:?}");
    Register => |register, _, out| write!(out, "r{}", register.0);
    Window => |window, _, out| write!(out, "w{}", window.0);
    Label => |label, _, out| write!(out, "@{}", label.0);
    FunctionIndex => |function, _, out| write!(out, "#{}", function.0);
    AncestorSite | CallSite => |_, _, out| out.write_str("site");
    TemplateIndex | EvalSite => |index, _, out| write!(out, "[{}]", index.0);
    RegExpSite => |site, listing, out| {
        site.pattern.print(listing, out)?;
        out.write_char('/')?;
        site.flags.print(listing, out)
    };
    Name => |name, listing, out| print_name(listing.script, name, out);
    LoadSite | StoreSite | GlobalStoreSite | DefineSite | DeleteSite | LiteralSite | PrivateSite
        => |site, listing, out| site.0.print(listing, out);
}

impl Operand for NameList {
    fn print(&self, listing: &Listing, out: &mut Formatter) -> fmt::Result {
        let Some(names) = listing.function.body.name_lists.get(self.0 as usize) else {
            return out.write_char('?');
        };
        out.write_char('{')?;
        for (index, name) in names.iter().enumerate() {
            out.write_str(if index == 0 { "" } else { ", " })?;
            name.print(listing, out)?;
        }
        out.write_char('}')
    }
}

impl Operand for Constant {
    fn print(&self, listing: &Listing, out: &mut Formatter) -> fmt::Result {
        match self {
            Constant::Undefined => out.write_str("undefined"),
            Constant::Null => out.write_str("null"),
            Constant::Boolean(value) => write!(out, "{value}"),
            Constant::Number(value) => write!(out, "{value}"),
            Constant::String(name) => name.print(listing, out),
            Constant::Empty => out.write_str("empty"),
        }
    }
}

fn print_line(name: &str, operands: &[&dyn Operand], listing: &Listing, out: &mut Formatter) -> fmt::Result {
    out.write_str(name)?;
    for (index, operand) in operands.iter().enumerate() {
        out.write_str(if index == 0 { " " } else { ", " })?;
        operand.print(listing, out)?;
    }
    Ok(())
}

macro_rules! declare_print {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ident),* })*) => {
        fn print_instruction(instruction: &Instruction, listing: &Listing, out: &mut Formatter) -> fmt::Result {
            match instruction {
                $(Instruction::$name { $($field),* } => print_line(stringify!($name), &[$($field),*], listing, out),)*
            }
        }
    };
}

crate::for_each_instruction!(declare_print);
