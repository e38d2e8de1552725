//! The types in which C arguments reach the calls.

use std::ffi::{CStr, c_char, c_void};

use cuboid_sys::CUDA_ERROR_INVALID_VALUE;

use crate::error::{Result, require};
use crate::state::Id;

/// A pointer from the application: null, or valid for whatever its call documents.
pub struct Ptr<T>(*mut T);

impl<T> Clone for Ptr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ptr<T> {}

impl<T> Ptr<T> {
    /// # Safety
    ///
    /// The application passed `pointer` to the current call, and the result is only used in the
    /// ways that this call documents.
    pub unsafe fn new(pointer: *const T) -> Self {
        Self(pointer.cast_mut())
    }

    pub fn null() -> Self {
        Self(std::ptr::null_mut())
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn address(self) -> u64 {
        self.0 as u64
    }

    pub fn cast<U>(self) -> Ptr<U> {
        Ptr(self.0.cast())
    }

    /// An element of the array that starts here. Null stays null.
    pub fn at(self, index: usize) -> Self {
        if self.is_null() {
            return self;
        }
        Self(self.0.wrapping_add(index))
    }

    /// Refuses null, before a call creates something that it could not hand back.
    pub fn check(self) -> Result {
        require(!self.is_null(), CUDA_ERROR_INVALID_VALUE)
    }
}

impl<T: Copy> Ptr<T> {
    pub fn read(self) -> Result<T> {
        self.check()?;
        // SAFETY: not null, so valid by the contract of `new`.
        Ok(unsafe { self.0.read_unaligned() })
    }

    pub fn read_all(self, count: usize) -> Result<Vec<T>> {
        (0..count).map(|index| self.at(index).read()).collect()
    }

    pub fn write(self, value: T) -> Result {
        self.check()?;
        self.write_if_wanted(value);
        Ok(())
    }

    /// Writes a result that the application may decline by passing null.
    pub fn write_if_wanted(self, value: T) {
        if !self.is_null() {
            // SAFETY: not null, so valid by the contract of `new`.
            unsafe { self.0.write_unaligned(value) };
        }
    }
}

impl Ptr<*mut c_void> {
    /// Reads the pointer that is stored here.
    pub fn follow<U>(self) -> Result<Ptr<U>> {
        Ok(Ptr(self.read()?.cast()))
    }
}

impl Ptr<c_char> {
    /// The bytes up to the terminating zero.
    pub fn read_bytes(self) -> Result<Vec<u8>> {
        self.check()?;
        // SAFETY: not null, so a terminated string by the contract of `new`.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_bytes().to_vec())
    }

    pub fn read_text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read_bytes()?).into_owned())
    }

    /// Writes as much of `text` as fits, with a terminator. Returns the bytes of text written.
    pub fn write_text(self, text: &str, capacity: usize) -> Result<usize> {
        require(capacity > 0, CUDA_ERROR_INVALID_VALUE)?;
        let length = text.len().min(capacity - 1);
        for (index, byte) in text.bytes().take(length).chain([0]).enumerate() {
            self.cast().at(index).write(byte)?;
        }
        Ok(length)
    }
}

/// Converts an argument of an export to the parameter type of its call.
pub trait FromC<C> {
    /// # Safety
    ///
    /// As for [`Ptr::new`].
    unsafe fn from_c(argument: C) -> Self;
}

impl<T> FromC<T> for T {
    unsafe fn from_c(argument: T) -> T {
        argument
    }
}

impl<T> FromC<*mut T> for Ptr<T> {
    unsafe fn from_c(argument: *mut T) -> Self {
        Self(argument)
    }
}

impl<T> FromC<*const T> for Ptr<T> {
    unsafe fn from_c(argument: *const T) -> Self {
        // SAFETY: the contracts are the same.
        unsafe { Self::new(argument) }
    }
}

impl<T, Opaque> FromC<*mut Opaque> for Id<T> {
    unsafe fn from_c(argument: *mut Opaque) -> Self {
        Id::of(argument)
    }
}

/// A C value that the application has asked us to keep, pointers and all.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Kept<T>(pub T);

// SAFETY: the driver API lets any thread use what it keeps, so the application allows for that.
unsafe impl<T: Copy> Send for Kept<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Copy> Sync for Kept<T> {}
