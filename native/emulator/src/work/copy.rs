//! Copies. Every `cuMemcpy*` is one box copy, described as for `cuMemcpy3D`.

use std::ffi::c_void;
use std::sync::Arc;

use cuboid_sys::*;

use crate::abi::Kept;
use crate::error::{Result, ensure, invalid};
use crate::state::memory::{Block, Kind};
use crate::state::{Driver, Id};

/// One end of a copy, as the application describes it.
#[derive(Clone, Copy)]
pub struct Place {
    pub memory_type: CUmemorytype,
    pub host: *const c_void,
    pub device: CUdeviceptr,
    pub array: CUarray,
    /// In bytes, rows and slices.
    pub origin: [usize; 3],
    pub level: usize,
    pub pitch: usize,
    pub height: usize,
}

impl Place {
    /// An address that is of the given memory type.
    pub fn at(memory_type: CUmemorytype, address: u64) -> Self {
        let on_host = memory_type == CU_MEMORYTYPE_HOST;
        Self {
            memory_type,
            host: if on_host { address } else { 0 } as *const c_void,
            device: if on_host { 0 } else { address },
            array: std::ptr::null_mut(),
            origin: [0; 3],
            level: 0,
            pitch: 0,
            height: 0,
        }
    }
}

/// One end of a copy, once it is known to be in bounds.
struct Side {
    /// Of the box's first byte.
    address: u64,
    row_pitch: usize,
    slice_pitch: usize,
    storage: Storage,
}

enum Storage {
    Known(Arc<Block>),
    /// The application's memory, of which only it knows the size.
    Pageable,
    Staged {
        _bytes: Vec<u8>,
    },
}

impl Side {
    fn resolve(driver: &Driver, place: &Place, extent: [usize; 3]) -> Result<Self> {
        let far = |axis: usize| place.origin[axis].saturating_add(extent[axis]);
        if place.memory_type == CU_MEMORYTYPE_ARRAY {
            let array = driver.arrays.get(Id::of(place.array));
            let array = array.map_err(|_| invalid("no such array"))?;
            ensure!(place.level == 0);
            ensure!(
                (0..3).all(|axis| far(axis) <= array.extent[axis]),
                "{extent:?} at {:?} does not fit an array of {:?} (bytes, rows, slices)",
                place.origin,
                array.extent
            );
            let [pitch, height, _] = array.extent;
            let mut side = Self::strided(array.block.start, place, pitch, height)?;
            side.storage = Storage::Known(array.block.clone());
            return Ok(side);
        }

        // A pitch or height of zero means the least that holds the box.
        let pitch = if place.pitch == 0 {
            far(0)
        } else {
            place.pitch
        };
        let height = if place.height == 0 {
            far(1)
        } else {
            place.height
        };
        ensure!(
            far(0) <= pitch,
            "a row ends at byte {}, past the pitch of {pitch}",
            far(0)
        );
        ensure!(
            far(1) <= height,
            "a slice ends at row {}, past the height of {height}",
            far(1)
        );
        let base = match place.memory_type {
            CU_MEMORYTYPE_HOST => place.host as u64,
            CU_MEMORYTYPE_DEVICE | CU_MEMORYTYPE_UNIFIED => place.device,
            other => return Err(invalid(format!("{other} is no memory type"))),
        };
        ensure!(base != 0, "the address is null");
        let mut side = Self::strided(base, place, pitch, height)?;
        let span = side.offset([extent[0], extent[1] - 1, extent[2] - 1])?;
        let to_the_end = (side.address - base).saturating_add(span as u64) as usize;
        let block = if place.memory_type == CU_MEMORYTYPE_DEVICE {
            Some(driver.memory.locate(base, to_the_end)?)
        } else {
            driver.memory.classify(side.address, span)?
        };
        side.storage = block.map_or(Storage::Pageable, Storage::Known);
        Ok(side)
    }

    fn strided(base: u64, place: &Place, pitch: usize, height: usize) -> Result<Self> {
        let mut side = Self {
            address: base,
            row_pitch: pitch,
            slice_pitch: pitch.saturating_mul(height),
            storage: Storage::Pageable,
        };
        side.address = base.saturating_add(side.offset(place.origin)? as u64);
        Ok(side)
    }

    fn offset(&self, [x, y, z]: [usize; 3]) -> Result<usize> {
        let rows = y.saturating_mul(self.row_pitch);
        let slices = z.saturating_mul(self.slice_pitch);
        let offset = x.saturating_add(rows).saturating_add(slices);
        ensure!(offset <= isize::MAX as usize, "the box is too large");
        Ok(offset)
    }

    fn row(&self, y: usize, z: usize) -> *mut u8 {
        (self.address as usize + y * self.row_pitch + z * self.slice_pitch) as *mut u8
    }

    fn is_pageable(&self) -> bool {
        matches!(self.storage, Storage::Pageable)
    }

    fn kind(&self) -> Option<Kind> {
        match &self.storage {
            Storage::Known(block) => Some(block.kind()),
            Storage::Pageable | Storage::Staged { .. } => None,
        }
    }

    fn is_on_host(&self) -> bool {
        self.kind().is_none_or(Kind::is_host)
    }

    fn is_visible_to_host(&self) -> bool {
        self.kind().is_none_or(Kind::is_visible_everywhere)
    }
}

pub struct BoxCopy {
    /// What `cuGraphMemcpyNodeGetParams` reports.
    pub description: Kept<CUDA_MEMCPY3D>,
    from: Side,
    to: Side,
    extent: [usize; 3],
}

impl BoxCopy {
    /// The most pageable bytes that an asynchronous upload copies aside instead of waiting.
    const MOST_STAGED: usize = 64 << 10;

    /// Validates a copy that is not empty.
    pub fn new(driver: &Driver, from: Place, to: Place, extent: [usize; 3]) -> Result<Self> {
        ensure!(!extent.contains(&0), "the copy is empty");
        Ok(Self {
            description: Kept(describe(&from, &to, extent)),
            from: Side::resolve(driver, &from, extent)?,
            to: Side::resolve(driver, &to, extent)?,
            extent,
        })
    }

    /// Whether the call must wait for the copy, by the driver's rules for its two kinds of call.
    pub fn makes_caller_wait(&self, asynchronous: bool) -> bool {
        let sides = [&self.from, &self.to];
        if asynchronous {
            sides.iter().any(|it| it.is_pageable()) || sides.iter().all(|it| it.is_on_host())
        } else {
            sides.iter().any(|it| it.is_visible_to_host())
        }
    }

    /// Reads a small pageable source now, so that the call need not wait.
    pub fn stage(&mut self) {
        let [width, height, depth] = self.extent;
        let size = width.saturating_mul(height).saturating_mul(depth);
        if !self.from.is_pageable() || size > Self::MOST_STAGED {
            return;
        }
        let mut bytes = vec![0; size];
        let staged = Side {
            address: bytes.as_mut_ptr() as u64,
            row_pitch: width,
            slice_pitch: width * height,
            storage: Storage::Staged { _bytes: bytes },
        };
        copy_box(&self.from, &staged, self.extent);
        self.from = staged;
    }

    pub fn run(&self) -> Result {
        for side in [&self.from, &self.to] {
            if let Storage::Known(block) = &side.storage {
                block.check_still_live()?;
            }
        }
        copy_box(&self.from, &self.to, self.extent);
        Ok(())
    }
}

fn copy_box(from: &Side, to: &Side, [mut width, mut height, mut depth]: [usize; 3]) {
    // Rows, and then slices, that are contiguous on both sides move as one.
    if [from.row_pitch, to.row_pitch] == [width; 2] {
        width *= std::mem::replace(&mut height, 1);
        if [from.slice_pitch, to.slice_pitch] == [width; 2] {
            width *= std::mem::replace(&mut depth, 1);
        }
    }
    for z in 0..depth {
        for y in 0..height {
            // SAFETY: a side either keeps its storage mapped and was checked against its bounds,
            // or is the application's memory, which the call's contract keeps valid.
            unsafe { std::ptr::copy(from.row(y, z), to.row(y, z), width) };
        }
    }
}

fn describe(from: &Place, to: &Place, extent: [usize; 3]) -> CUDA_MEMCPY3D {
    CUDA_MEMCPY3D {
        srcMemoryType: from.memory_type,
        srcHost: from.host,
        srcDevice: from.device,
        srcArray: from.array,
        srcXInBytes: from.origin[0],
        srcY: from.origin[1],
        srcZ: from.origin[2],
        srcPitch: from.pitch,
        srcHeight: from.height,
        dstMemoryType: to.memory_type,
        dstHost: to.host.cast_mut(),
        dstDevice: to.device,
        dstArray: to.array,
        dstXInBytes: to.origin[0],
        dstY: to.origin[1],
        dstZ: to.origin[2],
        dstPitch: to.pitch,
        dstHeight: to.height,
        WidthInBytes: extent[0],
        Height: extent[1],
        Depth: extent[2],
        ..CUDA_MEMCPY3D::default()
    }
}

/// The source, destination and extent of a `CUDA_MEMCPY3D`, or of its twin for peers.
macro_rules! places_3d {
    ($copy:expr) => {{
        let it = $copy;
        let from = $crate::work::copy::Place {
            memory_type: it.srcMemoryType,
            host: it.srcHost,
            device: it.srcDevice,
            array: it.srcArray,
            origin: [it.srcXInBytes, it.srcY, it.srcZ],
            level: it.srcLOD,
            pitch: it.srcPitch,
            height: it.srcHeight,
        };
        let to = $crate::work::copy::Place {
            memory_type: it.dstMemoryType,
            host: it.dstHost,
            device: it.dstDevice,
            array: it.dstArray,
            origin: [it.dstXInBytes, it.dstY, it.dstZ],
            level: it.dstLOD,
            pitch: it.dstPitch,
            height: it.dstHeight,
        };
        (from, to, [it.WidthInBytes, it.Height, it.Depth])
    }};
}
pub(crate) use places_3d;
