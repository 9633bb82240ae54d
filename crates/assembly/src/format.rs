//! The envelope of an assembly, which every later release must be able to read. `docs/modules.md` describes
//! it. Nothing that is encoded here may change but with a new [`FORMAT`].

use serde::{Deserialize, Serialize};

use crate::{Error, Kind};

/// As in PNG, it shows a transfer that has changed line ends or dropped high bits.
pub(crate) const MAGIC: [u8; 8] = *b"\x89HCM\r\n\x1a\n";
const FORMAT: u32 = 1;

/// The sections of an item. Only the source outlives a version of the bytecode.
pub(crate) const SOURCE: usize = 0;
pub(crate) const CODE: usize = 1;
pub(crate) const OUTLINE: usize = 2;

/// What an assembly is, and has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The program's name.
    pub name: String,
    /// The program's version.
    pub version: String,
    /// The version of the bytecode in it.
    pub bytecode: u64,
    /// Its files. Those of [`Kind::Script`] are the entry points, in the order in which they run.
    pub items: Vec<Item>,
}

/// One file in an assembly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// The path that it was built from.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// What each literal `require` in it means, as an index into the items.
    pub requires: Vec<(String, u32)>,
    /// Whether its sections are in a part of their own, and not after the manifest.
    pub separate: bool,
    /// Its source, its bytecode, and the outline of its classes, one after another.
    pub sections: [Section; 3],
}

/// A run of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// Their number.
    pub len: u32,
    /// Their CRC-32.
    pub checksum: u32,
}

impl Section {
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        Some(Self { len: bytes.len().try_into().ok()?, checksum: crc32fast::hash(bytes) })
    }
}

impl Item {
    /// Whether `require` can give it.
    pub(crate) fn is_module(&self) -> bool {
        matches!(self.kind, Kind::CommonJs | Kind::Json)
    }

    pub(crate) fn len(&self) -> usize {
        self.sections.iter().map(|section| section.len as usize).sum()
    }
}

impl Manifest {
    /// The name of the file that has a separate item. It changes with the contents, so that an assembly which
    /// is being replaced keeps its own parts; and it cannot lead out of the folder.
    pub(crate) fn part_name(&self, index: usize) -> String {
        let name = self.name.replace(|character: char| !character.is_alphanumeric(), "-");
        let checksums = self.items[index].sections.map(|section| section.checksum.to_le_bytes());
        format!("{name}.{index}.{:08x}.hcp", crc32fast::hash(checksums.as_flattened()))
    }

    /// The start of an assembly.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let bytes = postcard::to_allocvec(self).expect("postcard encodes any plain data");
        let words = [FORMAT, bytes.len() as u32, crc32fast::hash(&bytes)].map(u32::to_le_bytes);
        [&MAGIC, words.as_flattened(), &bytes].concat()
    }

    /// Reads the start of an assembly, and returns how many bytes that is.
    pub(crate) fn decode(bytes: &[u8], checksums: bool) -> Result<(Self, usize), Error> {
        let is_prefix = !bytes.is_empty() && MAGIC.starts_with(bytes);
        let mut rest =
            bytes.strip_prefix(&MAGIC).ok_or(if is_prefix { Error::Truncated } else { Error::NoAssembly })?;
        let mut word = || {
            let word;
            (word, rest) = rest.split_first_chunk().ok_or(Error::Truncated)?;
            Ok(u32::from_le_bytes(*word))
        };
        match word()? {
            FORMAT => {}
            0 => return Err(Error::NoAssembly),
            newer => return Err(Error::Newer(newer)),
        }
        let (len, checksum) = (word()? as usize, word()?);
        let encoded = rest.get(..len).ok_or(Error::Truncated)?;
        if checksums && crc32fast::hash(encoded) != checksum {
            return Err(Error::Damaged("the manifest has the wrong checksum".into()));
        }
        let manifest = postcard::from_bytes::<Self>(encoded).ok().filter(|manifest| {
            let is_module = |index| manifest.items.get(index as usize).is_some_and(Item::is_module);
            manifest.items.iter().flat_map(|item| &item.requires).all(|&(_, index)| is_module(index))
        });
        let manifest = manifest.ok_or_else(|| Error::Damaged("the manifest is malformed".into()))?;
        Ok((manifest, bytes.len() - rest.len() + len))
    }
}
