//! Handles, and the tables that give them meaning.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use cuboid_sys::CUDA_ERROR_INVALID_HANDLE;

use crate::error::{Error, Result};

/// What the application holds instead of a `T`.
///
/// It looks like a pointer, but is a number that is never used twice. So a stale handle, or one
/// of another kind, is an error and not a crash.
pub struct Id<T>(usize, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub const NULL: Self = Self::numbered(0);

    pub const fn numbered(number: usize) -> Self {
        Self(number, PhantomData)
    }

    pub fn of<Opaque>(handle: *mut Opaque) -> Self {
        Self::numbered(handle as usize)
    }

    pub fn number(self) -> usize {
        self.0
    }

    pub fn handle<Opaque>(self) -> *mut Opaque {
        self.0 as *mut Opaque
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> std::hash::Hash for Id<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// The live objects of one kind, oldest first.
pub struct Table<T>(BTreeMap<usize, T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Table<T> {
    pub fn insert(&mut self, value: T) -> Id<T> {
        static NEXT: AtomicUsize = AtomicUsize::new(0x10000);
        let number = NEXT.fetch_add(16, Ordering::Relaxed);
        self.0.insert(number, value);
        Id::numbered(number)
    }

    pub fn get(&self, id: Id<T>) -> Result<&T> {
        self.0.get(&id.0).ok_or_else(|| Self::unknown(id))
    }

    pub fn get_mut(&mut self, id: Id<T>) -> Result<&mut T> {
        self.0.get_mut(&id.0).ok_or_else(|| Self::unknown(id))
    }

    pub fn remove(&mut self, id: Id<T>) -> Result<T> {
        self.0.remove(&id.0).ok_or_else(|| Self::unknown(id))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        self.0.iter().map(|(&key, it)| (Id::numbered(key), it))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.values()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.values_mut()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.0.retain(|_, it| keep(it));
    }

    fn unknown(id: Id<T>) -> Error {
        let kind = std::any::type_name::<T>().rsplit("::").next();
        let detail = format!("{:#x} is no live {}", id.0, kind.unwrap_or_default());
        Error::new(CUDA_ERROR_INVALID_HANDLE, detail)
    }
}
