//! Cache hints.

/// Pushes freshly written memory from this core's cache to the shared one, where the processor can.
/// On recent Xeons, DMA reads lines that are still in a core's own cache at half speed.
#[cfg(target_arch = "x86_64")]
pub(crate) fn hand_over(memory: *const u8, length: usize) {
    use once_cell::sync::Lazy;
    use std::arch::{asm, x86_64::__cpuid_count};

    const LINE_BYTES: usize = 64;
    #[allow(unused_unsafe, reason = "newer compilers know it to be safe")]
    // SAFETY: every x86-64 processor has CPUID.
    static HAS_CLDEMOTE: Lazy<bool> =
        Lazy::new(|| unsafe { __cpuid_count(7, 0) }.ecx & (1 << 25) != 0);

    if *HAS_CLDEMOTE {
        for offset in (0..length).step_by(LINE_BYTES) {
            let line = memory.wrapping_add(offset);
            // SAFETY: the instruction is a hint, which never faults and changes no data.
            unsafe { asm!("cldemote [{}]", in(reg) line, options(nostack, preserves_flags)) };
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn hand_over(_memory: *const u8, _length: usize) {}
