//! The words of the native stack and registers, any of which may be a handle.

use std::arch::asm;

/// Passes `visit` the callee-saved registers, and each word of the stack from here up to `base`.
///
/// # Safety
/// `base` is the address of a local in a function that the caller was called from.
#[inline(never)]
pub(super) unsafe fn scan(base: usize, visit: &mut dyn FnMut(u64)) {
    // Those that this function has used by now, it has pushed, above the array.
    let mut registers = [0_u64; 20];
    let start = registers.as_mut_ptr();
    // SAFETY: the stores stay within the array.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12", "mov [rax + 24], r13",
            "mov [rax + 32], r14", "mov [rax + 40], r15", "mov [rax + 48], rsi", "mov [rax + 56], rdi",
            in("rax") start, options(nostack, preserves_flags),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]", "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]", "str x29, [x0, 80]", "stp d8, d9, [x0, 96]", "stp d10, d11, [x0, 112]",
            "stp d12, d13, [x0, 128]", "stp d14, d15, [x0, 144]",
            in("x0") start, options(nostack, preserves_flags),
        );
    }
    for address in (start as usize..base).step_by(8) {
        let word;
        // SAFETY: the address is on this thread's stack. Much of that is uninitialised, which only an
        // instruction that the compiler cannot see into may read.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("mov {}, [{}]", lateout(reg) word, in(reg) address, options(nostack, readonly, preserves_flags));
            #[cfg(target_arch = "aarch64")]
            asm!("ldr {}, [{}]", lateout(reg) word, in(reg) address, options(nostack, readonly, preserves_flags));
        }
        visit(word);
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("the collector can read the registers of x86-64 and AArch64 only");
