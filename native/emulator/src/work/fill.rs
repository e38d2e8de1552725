//! Memsets. Every `cuMemset*` fills rows of elements, described as for a memset node.

use std::sync::Arc;

use cuboid_sys::*;

use crate::error::{Result, ensure};
use crate::state::Driver;
use crate::state::memory::Block;

pub struct Fill {
    pub description: CUDA_MEMSET_NODE_PARAMS,
    pub block: Arc<Block>,
}

impl Fill {
    /// Validates a memset that is not empty.
    pub fn new(driver: &Driver, description: CUDA_MEMSET_NODE_PARAMS) -> Result<Self> {
        let CUDA_MEMSET_NODE_PARAMS {
            dst,
            pitch,
            width,
            height,
            ..
        } = description;
        let element = description.elementSize as usize;
        ensure!(matches!(element, 1 | 2 | 4) && width > 0 && height > 0);
        ensure!(
            dst.is_multiple_of(element as u64),
            "{dst:#x} is not aligned to {element} bytes"
        );
        let row = width.saturating_mul(element);
        ensure!(
            height == 1 || pitch >= row && pitch.is_multiple_of(element),
            "a pitch of {pitch} does not suit rows of {width} elements of {element} bytes"
        );
        let span = pitch.saturating_mul(height - 1).saturating_add(row);
        let block = driver.memory.locate(dst, span)?;
        Ok(Self { description, block })
    }

    pub fn run(&self) -> Result {
        self.block.check_still_live()?;
        let value = self.description.value;
        match self.description.elementSize {
            1 => self.fill_rows(value as u8),
            2 => self.fill_rows(value as u16),
            _ => self.fill_rows(value),
        }
        Ok(())
    }

    fn fill_rows<T: Copy>(&self, value: T) {
        let CUDA_MEMSET_NODE_PARAMS {
            dst,
            pitch,
            width,
            height,
            ..
        } = self.description;
        for y in 0..height {
            let row = (dst as usize + y * pitch) as *mut T;
            for x in 0..width {
                // SAFETY: `new` checked the alignment, and the bounds against the block we hold.
                unsafe { row.add(x).write(value) };
            }
        }
    }
}
