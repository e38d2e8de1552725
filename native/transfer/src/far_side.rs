//! The side of a copy that the driver can address: linear memory or a CUDA array.

use crate::geometry::{Chunk, Xyz};
use crate::host::Direction;
use crate::plan::BOUNCE_BYTES;
use crate::status::Outcome;
use cuboid_sys::*;
use std::ptr;

/// One half of a `CUDA_MEMCPY3D`.
#[derive(Clone, Copy)]
struct Place {
    memory: CUmemorytype,
    /// Of the box's first byte, in linear memory.
    address: u64,
    pitch: usize,
    rows_per_slice: usize,
    array: CUarray,
    /// Of the box, in an array.
    origin: Xyz,
}

/// Where a copy goes to or comes from, and its size.
pub(crate) struct FarSide {
    pub direction: Direction,
    pub size: Xyz,
    place: Place,
}

impl FarSide {
    /// Reads the extent, and the destination of an upload or the source of a download.
    pub fn new(direction: Direction, copy: &CUDA_MEMCPY3D) -> Outcome<Self> {
        let place = match direction {
            Direction::Upload => Place {
                memory: copy.dstMemoryType,
                address: address_of(copy.dstMemoryType, copy.dstHost as u64, copy.dstDevice),
                pitch: copy.dstPitch,
                rows_per_slice: copy.dstHeight,
                array: copy.dstArray,
                origin: Xyz {
                    x: copy.dstXInBytes,
                    y: copy.dstY,
                    z: copy.dstZ,
                },
            },
            Direction::Download => Place {
                memory: copy.srcMemoryType,
                address: address_of(copy.srcMemoryType, copy.srcHost as u64, copy.srcDevice),
                pitch: copy.srcPitch,
                rows_per_slice: copy.srcHeight,
                array: copy.srcArray,
                origin: Xyz {
                    x: copy.srcXInBytes,
                    y: copy.srcY,
                    z: copy.srcZ,
                },
            },
        };
        let size = Xyz {
            x: copy.WidthInBytes,
            y: copy.Height,
            z: copy.Depth,
        };
        let mut side = Self {
            direction,
            size,
            place,
        };
        side.simplify().ok_or(CUDA_ERROR_INVALID_VALUE)?;
        Ok(side)
    }

    /// Folds the origin of linear memory into its address, and merges axes that have no gap
    /// between them. `None` means a box that is null, overflows or does not fit its own pitch.
    fn simplify(&mut self) -> Option<()> {
        let Self { size, place, .. } = self;
        let bytes = size.x.checked_mul(size.y)?.checked_mul(size.z)?;
        let origin = place.origin;
        let end = Xyz {
            x: origin.x.checked_add(size.x)?,
            y: origin.y.checked_add(size.y)?,
            z: origin.z.checked_add(size.z)?,
        };
        if bytes == 0 || place.memory == CU_MEMORYTYPE_ARRAY {
            return Some(());
        }

        // The driver would refuse this too, but never sees a copy that stays on the host.
        if place.memory == CU_MEMORYTYPE_HOST && place.address == 0 {
            return None;
        }
        let or_dense = |given: usize, dense: usize| if given == 0 { dense } else { given };
        place.pitch = or_dense(place.pitch, end.x);
        place.rows_per_slice = or_dense(place.rows_per_slice, end.y);
        if end.x > place.pitch || end.y > place.rows_per_slice {
            return None;
        }
        let last = Xyz {
            x: end.x,
            y: end.y - 1,
            z: end.z - 1,
        };
        place.address.checked_add(place.offset_of(last)?)?;
        place.address += place.offset_of(origin)?;
        place.origin = Xyz::default();

        // The driver uploads a small pageable box faster in its own shape than as one row.
        if bytes > BOUNCE_BYTES && (size.z == 1 || place.rows_per_slice == size.y) {
            *size = Xyz {
                x: size.x,
                y: size.y * size.z,
                z: 1,
            };
            place.rows_per_slice = size.y;
            if size.y == 1 || place.pitch == size.x {
                *size = Xyz {
                    x: bytes,
                    y: 1,
                    z: 1,
                };
            }
        }
        Some(())
    }

    /// The address of the box if it is gapless host memory, which needs no staging.
    pub fn dense_host_address(&self) -> Option<*mut u8> {
        let is_one_run = self.size.y == 1 && self.size.z == 1;
        (self.place.memory == CU_MEMORYTYPE_HOST && is_one_run).then_some(self.place.address as _)
    }

    /// Describes the copy between one chunk and the staging memory that holds it densely.
    pub fn describe(&self, chunk: Chunk, staging: *mut u8) -> CUDA_MEMCPY3D {
        let near = Place {
            memory: CU_MEMORYTYPE_HOST,
            address: staging as u64,
            pitch: chunk.size.x,
            rows_per_slice: chunk.size.y,
            array: ptr::null_mut(),
            origin: Xyz::default(),
        };
        let far = self.place.narrowed_to(chunk);
        let (from, to) = match self.direction {
            Direction::Upload => (near, far),
            Direction::Download => (far, near),
        };
        CUDA_MEMCPY3D {
            srcMemoryType: from.memory,
            srcHost: from.address as _,
            srcDevice: from.address,
            srcArray: from.array,
            srcPitch: from.pitch,
            srcHeight: from.rows_per_slice,
            srcXInBytes: from.origin.x,
            srcY: from.origin.y,
            srcZ: from.origin.z,
            dstMemoryType: to.memory,
            dstHost: to.address as _,
            dstDevice: to.address,
            dstArray: to.array,
            dstPitch: to.pitch,
            dstHeight: to.rows_per_slice,
            dstXInBytes: to.origin.x,
            dstY: to.origin.y,
            dstZ: to.origin.z,
            WidthInBytes: chunk.size.x,
            Height: chunk.size.y,
            Depth: chunk.size.z,
            ..Default::default()
        }
    }
}

fn address_of(memory: CUmemorytype, host: u64, device: CUdeviceptr) -> u64 {
    if memory == CU_MEMORYTYPE_HOST {
        host
    } else {
        device
    }
}

impl Place {
    fn offset_of(&self, at: Xyz) -> Option<u64> {
        let row = at.z.checked_mul(self.rows_per_slice)?.checked_add(at.y)?;
        Some(row.checked_mul(self.pitch)?.checked_add(at.x)? as u64)
    }

    fn narrowed_to(mut self, Chunk { origin, size, .. }: Chunk) -> Self {
        if self.memory == CU_MEMORYTYPE_ARRAY {
            self.origin.x += origin.x;
            self.origin.y += origin.y;
            self.origin.z += origin.z;
            return self;
        }
        self.address += self.offset_of(origin).expect("the whole box was checked");
        if size.z == 1 {
            self.rows_per_slice = size.y;
            if size.y == 1 {
                self.pitch = size.x;
            }
        }
        self
    }
}
