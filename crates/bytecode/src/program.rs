//! A script that is ready to run, and its encoding. Each function of a decoded one costs nothing until its
//! body is asked for.

use std::ops::Range;
use std::sync::OnceLock;

use crate::verify::{Outers, verify_body};
use crate::{Body, Defect, FunctionIndex, Script, VerifyError};

/// Raise it when an instruction or a table changes its meaning or its encoding. A change to the list of
/// instructions shows in [`Program::VERSION`] by itself.
const REVISION: u64 = 1;

macro_rules! outline {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ident),* })*) => {
        concat!($(stringify!($name), $(" ", stringify!($field), ":", stringify!($type),)* "\n",)*)
    };
}

/// A script that any number of VMs, on any threads, can run.
#[derive(Debug)]
pub struct Program {
    /// Its functions have no bodies.
    script: Script,
    bodies: Box<[OnceLock<Result<Body, VerifyError>>]>,
    /// Empty unless it was decoded: the bytes, where each body is in them, and what verifying has found.
    encoded: Box<[u8]>,
    places: Box<[Range<usize>]>,
    outers: Outers,
}

impl Program {
    /// Differs between any two encodings.
    pub const VERSION: u64 = {
        // FNV-1a.
        let (mut hash, mut bytes) = (REVISION, crate::for_each_instruction!(outline).as_bytes());
        while let [byte, rest @ ..] = bytes {
            (hash, bytes) = ((hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3), rest);
        }
        hash
    };

    /// A script as it is. A VM may run it only if the compiler has made it, or it has been
    /// [verified](Script::verify).
    pub fn new(mut script: Script) -> Self {
        let bodies =
            script.functions.iter_mut().map(|function| Ok(std::mem::take(&mut function.body)).into());
        let (bodies, outers) = (bodies.collect(), Outers::new(0, &[]));
        Self { script, bodies, encoded: Box::default(), places: Box::default(), outers }
    }

    /// The tables, the length of each body, and then the bodies: all in postcard's format.
    pub fn encode(script: &Script) -> Vec<u8> {
        const PLAIN: &str = "postcard encodes any plain data";
        let bodies =
            script.functions.iter().map(|function| postcard::to_allocvec(&function.body).expect(PLAIN));
        let bodies: Vec<_> = bodies.collect();
        let mut bytes =
            postcard::to_allocvec(&(script, Vec::from_iter(bodies.iter().map(Vec::len)))).expect(PLAIN);
        bodies.iter().for_each(|body| bytes.extend_from_slice(body));
        bytes
    }

    /// Reads and verifies the tables of any bytes.
    ///
    /// # Errors
    /// If they are malformed.
    pub fn decode(bytes: &[u8]) -> Result<Self, VerifyError> {
        let malformed = VerifyError::Script(Defect::Encoding);
        let ((script, lengths), encoded) =
            postcard::take_from_bytes::<(Script, Vec<usize>)>(bytes).or(Err(malformed))?;
        let mut end = 0_usize;
        let places = lengths.iter().map(|&len| {
            let start = end;
            end = end.saturating_add(len);
            start..end
        });
        let places: Box<[_]> = places.collect();
        if end != encoded.len() || places.len() != script.functions.len() {
            return Err(malformed);
        }
        script.verify_tables()?;
        let (bodies, outers) =
            (places.iter().map(|_| OnceLock::new()).collect(), Outers::new(places.len(), &[]));
        Ok(Self { script, bodies, encoded: encoded.into(), places, outers })
    }

    /// All but the bodies of its functions, which are empty there.
    #[inline]
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The body of a function, which is decoded and verified when it is first asked for. That of the
    /// function around it must have been asked for before.
    ///
    /// # Errors
    /// If it is malformed.
    ///
    /// # Panics
    /// If there is no such function.
    #[inline]
    pub fn body(&self, function: FunctionIndex) -> Result<&Body, VerifyError> {
        let index = function.0 as usize;
        let load = || {
            let body = self.decode_body(index)?;
            verify_body(&self.script, index, &body, &self.outers).map(|()| body)
        };
        self.bodies[index].get_or_init(load).as_ref().map_err(|&error| error)
    }

    fn decode_body(&self, index: usize) -> Result<Body, VerifyError> {
        let bytes = &self.encoded[self.places[index].clone()];
        postcard::from_bytes(bytes).or(Err(VerifyError::Function(index, Defect::Encoding)))
    }

    /// The bodies that are in memory, by function.
    pub fn loaded(&self) -> impl Iterator<Item = Option<&Body>> {
        self.bodies.iter().map(|body| body.get()?.as_ref().ok())
    }

    /// The whole script, decoded but not verified.
    ///
    /// # Errors
    /// If a body cannot be decoded.
    pub fn to_script(&self) -> Result<Script, VerifyError> {
        let mut script = self.script.clone();
        for ((index, function), loaded) in script.functions.iter_mut().enumerate().zip(self.loaded()) {
            function.body = loaded.map_or_else(|| self.decode_body(index), |body| Ok(body.clone()))?;
        }
        Ok(script)
    }
}
