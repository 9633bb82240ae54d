//! Reading an assembly. Nothing of an item is read or checked until it is asked for.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;
use std::{fmt, fs, io};

use hidden_class_bytecode::{Outline, Program};

use crate::format::{CODE, OUTLINE, SOURCE};
use crate::{Error, Kind, Manifest, Module, Resolver, candidates};

type ReadPart = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;

/// Scripts with all that they require. Engines on many threads can share one, and so its decoded code.
pub struct Assembly {
    manifest: Manifest,
    bytes: Vec<u8>,
    /// By item: where it starts in `bytes`, and its module once that has been loaded.
    items: Vec<(usize, OnceLock<Module>)>,
    /// The items that `require` can give.
    modules: HashMap<String, usize>,
    /// What each literal `require` means, by the name of the file that has it and then by its argument.
    links: HashMap<String, HashMap<String, usize>>,
    read_part: Box<ReadPart>,
    checksums: bool,
}

impl Assembly {
    /// Reads a file. Any parts are looked for beside it.
    ///
    /// # Errors
    /// As for [`from_bytes`](Self::from_bytes), and [`Error::Read`].
    pub fn open(path: &Path) -> Result<Self, Error> {
        let failed = |cause| Error::Read { name: path.to_string_lossy().into(), cause };
        let (bytes, real) = (fs::read(path).map_err(failed)?, fs::canonicalize(path).map_err(failed)?);
        Ok(Self::from_bytes(bytes)?.with_parts(move |part| fs::read(real.with_file_name(part))))
    }

    /// Reads the manifest of any bytes.
    ///
    /// # Errors
    /// If they are no assembly, or one that is truncated, damaged or of a newer format.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        Self::new(bytes.into(), true)
    }

    /// Like [`from_bytes`](Self::from_bytes), but no checksum is ever compared. That is for fuzzing: damaged
    /// code is still safe to run, but may do anything that a script can.
    pub fn ignoring_checksums(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        Self::new(bytes.into(), false)
    }

    fn new(bytes: Vec<u8>, checksums: bool) -> Result<Self, Error> {
        let (manifest, mut end) = Manifest::decode(&bytes, checksums)?;
        let (mut items, mut modules, mut links) =
            (Vec::new(), HashMap::new(), HashMap::<_, HashMap<_, _>>::new());
        for (index, item) in manifest.items.iter().enumerate() {
            items.push((end, OnceLock::new()));
            end = end.saturating_add(if item.separate { 0 } else { item.len() });
            modules.extend(item.is_module().then(|| (item.name.clone(), index)));
            let required =
                item.requires.iter().map(|(specifier, index)| (specifier.clone(), *index as usize));
            links.entry(item.name.clone()).or_default().extend(required);
        }
        if end != bytes.len() {
            return Err(if end > bytes.len() {
                Error::Truncated
            } else {
                Error::Damaged("it goes on past its end".into())
            });
        }
        let read_part = Box::new(|_: &str| Err(io::Error::other("the host gives no parts")));
        Ok(Self { manifest, bytes, items, modules, links, read_part, checksums })
    }

    /// Says how to get a part of a split assembly, by the name of its file.
    #[must_use]
    pub fn with_parts(self, read: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static) -> Self {
        Self { read_part: Box::new(read), ..self }
    }

    /// What it is, and has.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Loads the scripts that are to be run, in order.
    ///
    /// # Errors
    /// If one is damaged.
    pub fn entry_points(&self) -> Result<Vec<Module>, Error> {
        let scripts = self.manifest.items.iter().enumerate().filter(|(_, item)| item.kind == Kind::Script);
        scripts.map(|(index, _)| self.module(index)).collect()
    }

    /// The bytes of a resource, if there is one of this name.
    ///
    /// # Errors
    /// If it is damaged, or its part is missing.
    pub fn resource(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let found =
            self.manifest.items.iter().position(|item| item.kind == Kind::Resource && item.name == name);
        found.map(|index| Ok(self.section(index, &self.contents(index)?, SOURCE)?.into())).transpose()
    }

    fn damaged(&self, index: usize, how: &str) -> Error {
        Error::Damaged(format!("{:?} {how}", self.manifest.items[index].name))
    }

    /// All the sections of an item.
    fn contents(&self, index: usize) -> Result<Cow<'_, [u8]>, Error> {
        let (item, start) = (&self.manifest.items[index], self.items[index].0);
        if !item.separate {
            return Ok(self.bytes[start..start + item.len()].into());
        }
        let part = self.manifest.part_name(index);
        let bytes = (self.read_part)(&part).map_err(|cause| Error::MissingPart {
            part,
            module: item.name.clone(),
            cause,
        })?;
        if bytes.len() == item.len() {
            Ok(bytes.into())
        } else {
            Err(self.damaged(index, "has a part of the wrong length"))
        }
    }

    fn section<'a>(&self, index: usize, contents: &'a [u8], which: usize) -> Result<&'a [u8], Error> {
        let sections = self.manifest.items[index].sections;
        let start: usize = sections[..which].iter().map(|section| section.len as usize).sum();
        let bytes = &contents[start..][..sections[which].len as usize];
        let is_whole = !self.checksums || crc32fast::hash(bytes) == sections[which].checksum;
        if is_whole { Ok(bytes) } else { Err(self.damaged(index, "has the wrong checksum")) }
    }

    fn is_current(&self) -> bool {
        self.manifest.bytecode == Program::VERSION
    }

    pub(crate) fn module(&self, index: usize) -> Result<Module, Error> {
        let (item, loaded) = (&self.manifest.items[index], &self.items[index].1);
        if let Some(module) = loaded.get() {
            return Ok(module.clone());
        }
        let contents = self.contents(index)?;
        let text = str::from_utf8(self.section(index, &contents, SOURCE)?)
            .map_err(|_| self.damaged(index, "is not UTF-8"))?;
        let module = if self.is_current() && item.kind != Kind::Json {
            let program = Program::decode(self.section(index, &contents, CODE)?);
            let program = program.map_err(|error| Error::Invalid { name: item.name.clone(), error })?;
            Module {
                name: item.name.as_str().into(),
                kind: item.kind,
                text: text.into(),
                program: Some(program.into()),
            }
        } else {
            Module::compile(&item.name, item.kind, text)?
        };
        Ok(loaded.get_or_init(|| module).clone())
    }

    /// The outline of an item that has bytecode.
    pub(crate) fn outline(&self, index: usize) -> Result<Outline, Error> {
        if !self.is_current() {
            return self.module(index)?.outline();
        }
        postcard::from_bytes(self.section(index, &self.contents(index)?, OUTLINE)?)
            .map_err(|_| self.damaged(index, "has a malformed outline"))
    }
}

impl Resolver for Assembly {
    fn resolve(&self, from: &str, specifier: &str) -> Result<String, Error> {
        let linked = self.links.get(from).and_then(|links| links.get(specifier));
        let found =
            linked.or_else(|| candidates(from, specifier).iter().find_map(|name| self.modules.get(name)));
        let index =
            found.ok_or_else(|| Error::NotFound { specifier: specifier.into(), from: from.into() })?;
        Ok(self.manifest.items[*index].name.clone())
    }

    fn load(&self, name: &str) -> Result<Module, Error> {
        let missing = || Error::Read { name: name.into(), cause: io::ErrorKind::NotFound.into() };
        self.module(*self.modules.get(name).ok_or_else(missing)?)
    }
}

impl fmt::Debug for Assembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assembly").field("manifest", &self.manifest).finish_non_exhaustive()
    }
}
