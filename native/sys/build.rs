use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let source = cuboid_api::rust::sys(&cuboid_api::describe());
    fs::write(folder.join("sys.rs"), source)
}
