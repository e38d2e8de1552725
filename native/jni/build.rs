//! Generates the 1:1 entry points, and sets how the library is linked.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let entry_points = cuboid_api::rust::jni_entry_points(&cuboid_api::describe());
    fs::write(out.join("raw.rs"), entry_points).expect("OUT_DIR is writable");

    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // Otherwise a libcuda that someone loaded globally would capture our own cu* symbols.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-Bsymbolic");
        // The driver may call back into us after our class loader is gone.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
