//! From Cranelift's intermediate code to executable memory.

use cranelift_codegen::Context;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, Signature};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use memmap2::{Mmap, MmapMut};

use crate::Error;

const PAGE_BYTES: usize = 4096;
const LINE_BYTES: usize = 64;

/// Pages of their own, which were writable and are now executable instead.
pub(crate) struct Executable {
    pages: Mmap,
    start: usize,
    size: usize,
}

impl Executable {
    /// `turn` moves the code within its pages, so that functions do not all start in one set of the cache.
    fn new(code: &[u8], turn: usize) -> std::io::Result<Self> {
        let bytes = code.len().next_multiple_of(PAGE_BYTES);
        let start = turn * 11 % ((bytes - code.len()) / LINE_BYTES + 1) * LINE_BYTES;
        let mut pages = MmapMut::map_anon(bytes)?;
        pages[start..][..code.len()].copy_from_slice(code);
        Ok(Self { pages: pages.make_exec()?, start, size: code.len() })
    }

    pub(crate) fn address(&self) -> usize {
        self.pages[self.start..].as_ptr().expose_provenance()
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }
}

/// The signature of a function of words.
pub(crate) fn signature(convention: CallConv, arguments: usize, results: usize) -> Signature {
    let words = |count| vec![AbiParam::new(I64); count];
    Signature { params: words(arguments), returns: words(results), call_conv: convention }
}

pub(crate) struct Backend {
    isa: OwnedTargetIsa,
    context: Context,
    turn: usize,
}

impl Backend {
    pub(crate) fn new() -> Result<Self, Error> {
        let unavailable = |cause: &dyn std::fmt::Display| Error::Unavailable(cause.to_string());
        if !cfg!(all(target_arch = "x86_64", unix)) {
            return Err(unavailable(&"it needs x86-64 and a Unix"));
        }
        // Cranelift's optimiser takes more than linear time on guards, and `build` has done the useful part.
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", "none"),
            ("enable_verifier", verify),
            ("unwind_info", "false"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).map_err(|error| unavailable(&error))?;
        }
        let isa = cranelift_native::builder().map_err(|cause| unavailable(&cause))?;
        let isa = isa.finish(settings::Flags::new(flags)).map_err(|error| unavailable(&error))?;
        Ok(Self { isa, context: Context::new(), turn: 0 })
    }

    pub(crate) fn emit(&mut self, function: Function) -> Result<Executable, Error> {
        self.context.clear();
        self.context.func = function;
        let code = self.context.compile(&*self.isa, &mut Default::default());
        let code = code.map_err(|error| Error::Internal(format!("{:?}", error.inner)))?;
        // Only an old processor needs a call into a library, to round a number.
        if !code.buffer.relocs().is_empty() {
            return Err(Error::TooComplex);
        }
        self.turn += 1;
        Executable::new(code.code_buffer(), self.turn).map_err(|error| Error::Unavailable(error.to_string()))
    }

    /// `(a, b, c, function)`, which calls the function and keeps every register. A rare call through it
    /// leaves the code around it free to use them all.
    pub(crate) fn trampoline(&mut self) -> Result<Executable, Error> {
        let mut function = Function::new();
        function.signature = signature(CallConv::PreserveAll, 4, 0);
        let (block, callee) = (function.dfg.make_block(), signature(CallConv::SystemV, 3, 0));
        let [a, b, c, target] = [(); 4].map(|()| function.dfg.append_block_param(block, I64));
        let callee = function.import_signature(callee);
        let mut cursor = FuncCursor::new(&mut function);
        cursor.insert_block(block);
        cursor.ins().call_indirect(callee, target, &[a, b, c]);
        cursor.ins().return_(&[]);
        self.emit(function)
    }
}
