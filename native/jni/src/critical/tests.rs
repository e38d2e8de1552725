//! Critical sections against a mock of the two JNI functions, since HotSpot admits to no copy.

use super::*;
use jni::sys::{JNINativeInterface_, jboolean, jint};
use std::ffi::c_void;
use std::mem::MaybeUninit;

const POISON: u8 = 0xff;

/// What a `jarray` points at in the mock.
struct MockArray {
    elements: [u8; 4],
    /// Where the JVM puts its copy, if it makes one.
    copy: Option<[u8; 4]>,
    entries: usize,
    exits: usize,
}

unsafe extern "system" fn enter(
    _env: *mut JNIEnv,
    array: jarray,
    is_copy: *mut jboolean,
) -> *mut c_void {
    // SAFETY: the tests pass a `MockArray`, and `is_copy` is null or valid, as JNI demands.
    let (array, is_copy) = unsafe { (&mut *array.cast::<MockArray>(), is_copy.as_mut()) };
    array.entries += 1;
    if let Some(is_copy) = is_copy {
        *is_copy = array.copy.is_some();
    }
    match &mut array.copy {
        Some(copy) => {
            *copy = array.elements;
            copy.as_mut_ptr().cast()
        }
        None => array.elements.as_mut_ptr().cast(),
    }
}

unsafe extern "system" fn exit(_env: *mut JNIEnv, array: jarray, _: *mut c_void, mode: jint) {
    // SAFETY: the tests pass a `MockArray`.
    let array = unsafe { &mut *array.cast::<MockArray>() };
    array.exits += 1;
    if let Some(copy) = array.copy.filter(|_| mode != JNI_ABORT) {
        array.elements = copy;
    }
}

/// Downloads the pieces 0, 1, 2 and 3 as the engine does, and returns how many Java had to move.
fn download(array: &mut MockArray) -> usize {
    let mut functions = MaybeUninit::<JNINativeInterface_>::zeroed();
    let table = functions.as_mut_ptr();
    // SAFETY: this writes two fields of the table, and the code under test reads no others.
    unsafe {
        (&raw mut (*table).v1_2.GetPrimitiveArrayCritical).write(enter);
        (&raw mut (*table).v1_2.ReleasePrimitiveArrayCritical).write(exit);
    }
    let mut env: JNIEnv = table;

    let access = ArrayAccess::default();
    let mut moved_by_java = 0;
    for piece in 0..4u8 {
        let visit = loop {
            // SAFETY: the piece lies within the four elements.
            let write = |elements: *mut u8| unsafe { elements.add(piece.into()).write(piece) };
            // SAFETY: the mock takes a `MockArray` for an array, and `write` only copies.
            let visit = unsafe { access.visit(&mut env, (&raw mut *array).cast(), write) };
            // A busy machine may interrupt the entry, which has nothing to do with the array.
            if visit.has_worked || !visit.was_paused {
                break visit;
            }
        };
        if !visit.has_worked {
            array.elements[usize::from(piece)] = piece;
            moved_by_java += 1;
        }
    }
    moved_by_java
}

fn poisoned(copy: Option<[u8; 4]>) -> MockArray {
    MockArray {
        elements: [POISON; 4],
        copy,
        entries: 0,
        exits: 0,
    }
}

#[test]
fn the_array_itself_is_written_in_place() {
    let mut array = poisoned(None);
    assert_eq!(download(&mut array), 0);
    assert_eq!(array.elements, [0, 1, 2, 3]);
    assert_eq!(array.entries, array.exits);
}

#[test]
fn a_download_into_an_array_that_the_jvm_copies_is_not_lost() {
    let mut array = poisoned(Some([0; 4]));
    let moved_by_java = download(&mut array);
    assert_eq!(array.elements, [0, 1, 2, 3]);
    assert_eq!(moved_by_java, 4);
    // The whole array is copied once, and not once for each piece.
    assert_eq!((array.entries, array.exits), (1, 1));
}
