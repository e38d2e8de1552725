//! Generates the 1:1 entry points, identifies the sources, and sets how the library is linked.

use fnv::FnvHasher;
use std::hash::Hasher;
use std::path::PathBuf;
use std::{env, fs};

/// The sources that decide what the native methods are called, take and do, beside the generated.
const SOURCE_FOLDERS: [&str; 3] = ["src", "../sys/src", "../transfer/src"];

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let entry_points = cuboid_api::rust::jni_entry_points(&cuboid_api::describe());
    fs::write(out.join("raw.rs"), &entry_points).expect("OUT_DIR is writable");
    let hash = hash_sources(&entry_points);
    println!("cargo::rustc-env=SOURCES_HASH={hash:016x}");

    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // Otherwise a libcuda that someone loaded globally would capture our own cu* symbols.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-Bsymbolic");
        // The driver may call back into us after our class loader is gone.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
    println!("cargo::rerun-if-changed=build.rs");
}

/// A number that two builds share only if one can stand in for the other. The version number alone
/// would not do, as it stays the same between two releases. The result depends on neither the
/// platform nor the compiler, so that a user's own build of the same sources is accepted.
fn hash_sources(entry_points: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    // Line by line, since Git may check the same file out with other line endings.
    let mut add = |text: &str| text.lines().for_each(|line| hasher.write(line.as_bytes()));
    add(env!("CARGO_PKG_VERSION"));
    add(entry_points);
    for folder in SOURCE_FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        // The files come in alphabetical order.
        for file in glob::glob(&format!("{folder}/**/[a-z]*.rs")).expect("the pattern is valid") {
            let file = file.expect("the folder is readable");
            add(&fs::read_to_string(file).expect("the sources are readable"));
        }
    }
    hasher.finish()
}
