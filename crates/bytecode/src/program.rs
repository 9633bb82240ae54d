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
    bodies: Bodies,
}

#[derive(Debug)]
enum Bodies {
    Given(Box<[Body]>),
    Encoded(Box<Encoded>),
}

type Loaded = OnceLock<Result<Body, VerifyError>>;

#[derive(Debug)]
struct Encoded {
    bytes: Box<[u8]>,
    /// By function: where its body is in the bytes, and what has come of reading that.
    bodies: Box<[(Range<usize>, Loaded)]>,
    /// What verifying has found so far.
    outers: Outers,
}

impl Encoded {
    fn decode(&self, index: usize) -> Result<Body, VerifyError> {
        let bytes = &self.bytes[self.bodies[index].0.clone()];
        postcard::from_bytes(bytes).or(Err(VerifyError::Function(index, Defect::Encoding)))
    }

    fn verified(&self, script: &Script, index: usize) -> Result<&Body, VerifyError> {
        let load = || {
            let body = self.decode(index)?;
            verify_body(script, index, &body, &self.outers).map(|()| body)
        };
        self.bodies[index].1.get_or_init(load).as_ref().map_err(|&error| error)
    }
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
        let bodies = script.functions.iter_mut().map(|function| std::mem::take(&mut function.body)).collect();
        Self { script, bodies: Bodies::Given(bodies) }
    }

    /// The tables, the length of each body, and then the bodies: all in postcard's format.
    pub fn encode(&self) -> Vec<u8> {
        const PLAIN: &str = "postcard encodes any plain data";
        let bodies = match &self.bodies {
            Bodies::Given(bodies) => bodies,
            Bodies::Encoded(encoded) => return encoded.bytes.to_vec(),
        };
        let (mut code, mut lengths) = (Vec::new(), Vec::with_capacity(bodies.len()));
        for body in bodies {
            let start = code.len();
            code = postcard::to_extend(body, code).expect(PLAIN);
            lengths.push(code.len() - start);
        }
        let mut bytes = postcard::to_allocvec(&(&self.script, lengths)).expect(PLAIN);
        bytes.append(&mut code);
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
        let mut end = bytes.len() - encoded.len();
        let bodies = lengths.iter().map(|&len| {
            let start = end;
            end = end.saturating_add(len);
            (start..end, OnceLock::new())
        });
        let bodies: Box<[_]> = bodies.collect();
        if end != bytes.len() || bodies.len() != script.functions.len() {
            return Err(malformed);
        }
        script.verify_tables()?;
        let outers = Outers::new(bodies.len(), &[]);
        Ok(Self { script, bodies: Bodies::Encoded(Encoded { bytes: bytes.into(), bodies, outers }.into()) })
    }

    /// Whether it has been [decoded](Self::decode). Its tables may then say anything of its code, and its
    /// outline is empty.
    pub fn is_decoded(&self) -> bool {
        matches!(self.bodies, Bodies::Encoded(_))
    }

    /// As [`Script::verify`].
    pub fn verify(&self) -> Result<(), VerifyError> {
        self.script.verify_with(&[], |index| self.body(FunctionIndex(index as u32)))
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
        match &self.bodies {
            Bodies::Given(bodies) => Ok(&bodies[function.0 as usize]),
            Bodies::Encoded(encoded) => encoded.verified(&self.script, function.0 as usize),
        }
    }

    /// The bodies that are in memory, by function.
    pub fn loaded(&self) -> impl Iterator<Item = Option<&Body>> {
        (0..self.script.functions.len()).map(|index| match &self.bodies {
            Bodies::Given(bodies) => Some(&bodies[index]),
            Bodies::Encoded(encoded) => encoded.bodies[index].1.get()?.as_ref().ok(),
        })
    }

    /// The whole script, decoded but not verified.
    ///
    /// # Errors
    /// If a body cannot be decoded.
    pub fn to_script(&self) -> Result<Script, VerifyError> {
        let mut script = self.script.clone();
        for (index, function) in script.functions.iter_mut().enumerate() {
            function.body = match &self.bodies {
                Bodies::Given(bodies) => bodies[index].clone(),
                Bodies::Encoded(encoded) => encoded.decode(index)?,
            };
        }
        Ok(script)
    }
}
