//! `hcjs build` and `hcjs inspect`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use hidden_class_vm::modules::{Assembly, Builder, Error, Files, Resolver};

use crate::{output, report};

#[derive(Args)]
pub struct Build {
    /// A script to run; they run in this order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The assembly to write, whose name ends with .hcm
    #[arg(short, long, value_name = "FILE", value_parser = assembly_path)]
    output: PathBuf,

    /// Put each module in a file of its own, which is opened only if it is required
    #[arg(long)]
    split: bool,

    /// Add a module that only a computed require names; may be repeated
    #[arg(long, value_name = "FILE")]
    include: Vec<String>,

    /// Add any file, for an embedder to read; may be repeated
    #[arg(long, value_name = "FILE")]
    resource: Vec<String>,

    /// The program's name [default: that of the output]
    #[arg(long)]
    name: Option<String>,

    /// The program's version
    #[arg(long, default_value = "0.0.0")]
    version: String,
}

pub fn is_assembly(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hcm"))
}

fn assembly_path(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text))
        .filter(|path| is_assembly(path))
        .ok_or("hcjs runs an assembly only if its name ends with .hcm")
}

/// Fails with a report.
pub fn build(Build { files, output, split, include, resource, name, version }: Build) -> Result<(), String> {
    let read = |name: String| match fs::read(&name) {
        Ok(bytes) => Ok((name, bytes)),
        Err(cause) => Err(Error::Read { name, cause }),
    };
    let builder = Builder {
        name: name.unwrap_or_else(|| output.file_stem().unwrap_or_default().to_string_lossy().into()),
        version,
        entry_points: files
            .iter()
            .map(|path| Files::script(path))
            .collect::<Result<_, _>>()
            .map_err(report::of)?,
        includes: include,
        resources: resource.into_iter().map(read).collect::<Result<_, _>>().map_err(report::of)?,
        split,
    };
    let built = builder.build(&Files::default()).map_err(report::of)?;
    built.missing.iter().for_each(|missing| _ = writeln!(io::stderr(), "hcjs: warning: {missing}"));
    built.write(&output).map_err(report::of)
}

/// Fails with a report.
pub fn inspect(path: &Path) -> Result<(), String> {
    let text = match is_assembly(path) {
        true => Assembly::open(path)
            .and_then(|assembly| assembly.inspect())
            .map_err(|error| report::of_assembly(path, error))?,
        // A module may `return` where a script may not.
        false => Files::script(path)
            .or_else(|error| Files::default().load(&path.to_string_lossy()).or(Err(error)))
            .and_then(|script| script.inspect())
            .map_err(report::of)?,
    };
    output::print(&text)
}
