//! The memory of pinned grids.
//!
//! The CPU reads and writes this memory itself when a grid is uploaded or downloaded. What the
//! driver allocates is unmapped by a reset of the context, and a reset during such a copy would
//! crash the JVM. So we map the memory ourselves and only register it, and it stays mapped until
//! the grid is closed. The driver allocates only where a registration is refused, or would not do.

use crate::context;
use crate::cust_symbols::with_true_code;
use crate::registration::{self, Registration};
use crate::status::{Outcome, check, code_of, lock};
use cuboid_sys::*;
use cust::memory::{cuda_free_locked, cuda_malloc_locked};
use memmap2::{MmapOptions, MmapRaw};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// The memory that we mapped, by context id and address. The address alone would not do: one that
/// the driver allocated in a context that has ended may since have become ours.
static MAPPINGS: Mutex<BTreeMap<(u64, usize), MmapRaw>> = Mutex::new(BTreeMap::new());

/// Allocates uninitialised page-locked memory in the current context.
pub fn allocate(bytes: usize) -> Outcome<*mut u8> {
    let context_id = context::current_id()?;
    if kernels_reach_registered_memory()?
        && let Some(mapping) = map_and_register(bytes)?
    {
        let address = mapping.as_mut_ptr();
        lock(&MAPPINGS).insert((context_id, address.addr()), mapping);
        return Ok(address);
    }
    // SAFETY: only the address leaves here, so nothing reads the uninitialised bytes.
    with_true_code(unsafe { cuda_malloc_locked(bytes) })
}

/// Whether a kernel can use the host's address of registered memory. A grid has only one address.
fn kernels_reach_registered_memory() -> Outcome<bool> {
    let (attribute, mut answer) = (
        CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM,
        0,
    );
    let device = context::current_device()?;
    // SAFETY: `answer` is a valid out-parameter.
    check(unsafe { cuDeviceGetAttribute(&mut answer, attribute, device) })?;
    Ok(answer != 0)
}

fn map_and_register(bytes: usize) -> Outcome<Option<MmapRaw>> {
    let Ok(mapping) = MmapOptions::new().len(bytes).map_anon().map(MmapRaw::from) else {
        return Ok(None);
    };
    // Large pages are fewer to pin. Without them that only takes longer.
    #[cfg(target_os = "linux")]
    let _ = mapping.advise(memmap2::Advice::HugePage);
    // SAFETY: `free` unmaps the memory only after the driver has let go of it.
    let answer = unsafe { registration::register(mapping.as_mut_ptr(), bytes)? };
    Ok((answer == Registration::Made).then_some(mapping))
}

/// Frees page-locked memory, after the work queued on the device. If the context has ended, the
/// result says so, and the memory is gone all the same.
///
/// # Safety
/// `address` came from [`allocate`] in this primary context, and nothing uses it afterwards.
pub unsafe fn free(context: CUcontext, context_id: u64, address: *mut u8) -> Outcome {
    let mapping = lock(&MAPPINGS).remove(&(context_id, address.addr()));
    // SAFETY: the caller's promises.
    let code = unsafe {
        context::within(context, context_id, || {
            code_of(match mapping {
                Some(_) => registration::unregister(address),
                None => with_true_code(cuda_free_locked(address)),
            })
        })
    };
    if code != CUDA_SUCCESS && code != CUDA_ERROR_CONTEXT_IS_DESTROYED {
        // The driver may still pin it, and would mistake whatever came to lie at this address.
        std::mem::forget(mapping);
    }
    check(code)
}
