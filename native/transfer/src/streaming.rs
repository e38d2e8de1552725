//! Copies that write past the caches. They need not read what they overwrite, and they leave no
//! dirty lines in a core's own cache, which DMA reads at half speed.

pub(crate) use implementation::*;

pub(crate) const LINE_BYTES: usize = 64;

/// SSE2 is part of every x86-64 processor.
#[cfg(target_arch = "x86_64")]
mod implementation {
    use super::LINE_BYTES;
    use std::arch::x86_64::*;
    use std::ptr;

    /// The processor's own prefetcher stops at each page's end.
    const PREFETCH_DISTANCE: usize = 4096;

    pub(crate) fn prefetch(address: *const u8) {
        // SAFETY: a prefetch never faults, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
    }

    /// # Safety
    /// As for `ptr::copy_nonoverlapping`, and [`finish_copies_past_cache`] must follow.
    pub(crate) unsafe fn copy_past_cache(from: *const u8, to: *mut u8, bytes: usize) {
        let head = to.align_offset(LINE_BYTES).min(bytes);
        let tail = head + (bytes - head) / LINE_BYTES * LINE_BYTES;
        // SAFETY: every access is within `bytes`, and the streaming stores are aligned.
        unsafe {
            ptr::copy_nonoverlapping(from, to, head);
            for line in (head..tail).step_by(LINE_BYTES) {
                if line + PREFETCH_DISTANCE < bytes {
                    prefetch(from.add(line + PREFETCH_DISTANCE));
                }
                for at in (line..line + LINE_BYTES).step_by(size_of::<__m128i>()) {
                    _mm_stream_si128(to.add(at).cast(), _mm_loadu_si128(from.add(at).cast()));
                }
            }
            ptr::copy_nonoverlapping(from.add(tail), to.add(tail), bytes - tail);
        }
    }

    pub(crate) fn finish_copies_past_cache() {
        // SAFETY: a fence has no requirements.
        unsafe { _mm_sfence() }
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod implementation {
    pub(crate) use std::ptr::copy_nonoverlapping as copy_past_cache;

    pub(crate) fn prefetch(_address: *const u8) {}

    pub(crate) fn finish_copies_past_cache() {}
}
