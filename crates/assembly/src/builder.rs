//! Making an assembly. The bytes depend on nothing but the files and their names.

use std::collections::{BTreeMap, HashMap};
use std::io;

use hidden_class_bytecode::Program;

use crate::resolver::normalise;
use crate::{Built, Error, Item, Kind, Manifest, Module, Resolver, Section, candidates};

/// What is to go into an assembly, besides all that it requires.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    /// The program's name.
    pub name: String,
    /// The program's version.
    pub version: String,
    /// The scripts to run, in order.
    pub entry_points: Vec<Module>,
    /// The paths of modules that no literal `require` names.
    pub includes: Vec<String>,
    /// Bytes for the host, by name.
    pub resources: BTreeMap<String, Vec<u8>>,
    /// Whether each module and resource gets a file of its own.
    pub split: bool,
}

/// The modules that have been reached, in the order of their items.
struct Reached<'a> {
    resolver: &'a dyn Resolver,
    modules: Vec<Module>,
    indices: HashMap<String, u32>,
}

impl Reached<'_> {
    fn require(&mut self, from: &str, specifier: &str) -> Result<u32, Error> {
        let name = self.resolver.resolve(from, specifier)?;
        if !self.indices.contains_key(&name) {
            self.modules.push(self.resolver.load(&name)?);
        }
        Ok(*self.indices.entry(name).or_insert(self.modules.len() as u32 - 1))
    }
}

impl Builder {
    /// Follows each literal `require`, and compiles and verifies all that it reaches.
    ///
    /// # Errors
    /// If a module cannot be read or has a syntax error, or an include does not exist.
    pub fn build(self, resolver: &dyn Resolver) -> Result<Built, Error> {
        let mut reached = Reached { resolver, modules: self.entry_points, indices: HashMap::new() };
        for path in self.includes.iter().map(|path| normalise(path)) {
            reached.require("--include", &if path.starts_with('/') { path } else { format!("./{path}") })?;
        }
        let (mut files, mut missing) = (Vec::new(), Vec::new());
        while let Some(module) = reached.modules.get(files.len()) {
            let module = module.compiled_here()?;
            let (mut requires, mut sections) =
                (BTreeMap::new(), [module.text.as_bytes().into(), vec![], vec![]]);
            if let Some(program) = &module.program {
                program.verify().map_err(|error| Error::Invalid { name: module.name.to_string(), error })?;
                let outline = &program.script().outline;
                for specifier in &outline.requires {
                    match reached.require(&module.name, specifier) {
                        Ok(index) => _ = requires.insert(specifier.clone(), index),
                        Err(error @ Error::NotFound { .. }) => {
                            missing
                                .extend((!candidates(&module.name, specifier).is_empty()).then_some(error));
                        }
                        Err(error) => return Err(error),
                    }
                }
                sections[1] = program.encode();
                sections[2] = postcard::to_allocvec(outline).expect("postcard encodes any plain data");
            }
            files.push((module.name.to_string(), module.kind, Vec::from_iter(requires), sections));
        }
        files.extend(
            self.resources
                .into_iter()
                .map(|(name, bytes)| (name, Kind::Resource, vec![], [bytes, vec![], vec![]])),
        );

        let mut manifest = Manifest {
            name: self.name,
            version: self.version,
            bytecode: Program::VERSION,
            items: Vec::new(),
        };
        let (mut inside, mut parts) = (Vec::new(), Vec::new());
        for (index, (name, kind, requires, contents)) in files.into_iter().enumerate() {
            let [Some(source), Some(code), Some(outline)] =
                contents.each_ref().map(|bytes| Section::of(bytes))
            else {
                return Err(Error::Read { name, cause: io::Error::other("it is 4 GiB or longer") });
            };
            let separate = self.split && kind != Kind::Script;
            manifest.items.push(Item { name, kind, requires, separate, sections: [source, code, outline] });
            if separate {
                parts.push((manifest.part_name(index), contents.concat()))
            } else {
                contents.iter().for_each(|bytes| inside.extend_from_slice(bytes))
            }
        }
        Ok(Built { bytes: [manifest.encode(), inside].concat(), parts, missing })
    }
}
