//! Showing a person what is in a module or an assembly. All text of the user's is quoted and escaped.

use std::fmt::Write;

use hidden_class_bytecode::{Defect, Outline, Program};

use crate::{Assembly, Error, Item, Kind, Module};

impl Module {
    /// Its classes, and the disassembly of its functions.
    ///
    /// # Errors
    /// If it is damaged.
    pub fn inspect(&self) -> Result<String, Error> {
        self.describe(|| self.outline())
    }

    fn describe(&self, outline: impl FnOnce() -> Result<Outline, Error>) -> Result<String, Error> {
        let Some(program) = &self.program else { return Ok(String::new()) };
        let invalid = |error| Error::Invalid { name: self.name.to_string(), error };
        let script = program.to_script().map_err(invalid)?;
        // Source that is too complex to verify still runs.
        script
            .verify()
            .err()
            .filter(|error| error.defect() != Defect::TooComplex)
            .map_or(Ok(()), |error| Err(invalid(error)))?;
        let mut text = format!("== {:?}\n", self.name);
        for class in outline()?.classes {
            let _ = writeln!(text, "class {:?} at byte {}", class.name, class.position);
            for member in class.members {
                let _ = writeln!(
                    text,
                    "  {}{:?} {:?}",
                    if member.is_static { "static " } else { "" },
                    member.kind,
                    member.name
                );
            }
        }
        Ok(format!("{text}{script}"))
    }
}

impl Assembly {
    /// The manifest, and then what [`Module::inspect`] gives for each script and module.
    ///
    /// # Errors
    /// If anything in it is damaged, or a part is missing.
    pub fn inspect(&self) -> Result<String, Error> {
        let manifest = self.manifest();
        let age = if manifest.bytecode == Program::VERSION {
            "current"
        } else {
            "other, so the source is compiled"
        };
        let mut text = format!(
            "assembly {:?} {:?}\nbytecode {:016x} ({age})\n",
            manifest.name, manifest.version, manifest.bytecode
        );
        for (index, Item { name, kind, requires, separate, sections: [source, code, _] }) in
            manifest.items.iter().enumerate()
        {
            let part = if *separate { format!(", in {}", manifest.part_name(index)) } else { String::new() };
            let _ = writeln!(
                text,
                "{kind:?} {name:?}: {} bytes (CRC {:08x}), {} of bytecode{part}",
                source.len, source.checksum, code.len
            );
            for (specifier, index) in requires {
                let _ =
                    writeln!(text, "  requires {specifier:?}: {:?}", manifest.items[*index as usize].name);
            }
        }
        for (index, item) in manifest.items.iter().enumerate() {
            match item.kind {
                Kind::Resource => drop(self.resource(&item.name)?),
                Kind::Json => drop(self.module(index)?),
                _ => text = text + "\n" + &self.module(index)?.describe(|| self.outline(index))?,
            }
        }
        Ok(text)
    }
}
