//! Writes the layout of the structs in [`view`] as a C header and as Java constants, so that
//! kernels and the code that launches them cannot disagree.

mod view;

use std::{env, fs, io, mem::offset_of, path::Path, process::ExitCode};
use view::{CuboidImage, CuboidView};

const HEADER: &str = include_str!(concat!(env!("OUT_DIR"), "/cuboid_view.h"));

/// A struct's name, and the constants of its Java class.
macro_rules! layout {
    ($name:ident: $($field:ident),*) => {{
        // A field that is left out of the list fails to compile here.
        let _ = |$name { $($field),* }| ($($field),*);
        let constants = vec![
            ("size", size_of::<$name>()),
            ("alignment", align_of::<$name>()),
            $((stringify!($field), offset_of!($name, $field))),*
        ];
        (stringify!($name), constants)
    }};
}

fn java_class(class: &str, constants: &[(&str, usize)]) -> String {
    let mut text = format!(
        "package dev.cuboid.internal.signature;\n\n\
         /** The offsets in the struct of this name. Generated from native/views. */\n\
         public final class {class} {{\n"
    );
    for (name, value) in constants {
        let name = name.to_uppercase();
        text += &format!("  public static final int {name} = {value};\n");
    }
    text + &format!("\n  private {class}() {{}}\n}}\n")
}

fn write(folder: &Path, name: &str, text: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join(name), text)
}

fn generate(folder: &Path) -> io::Result<()> {
    let java = folder.join("java/dev/cuboid/internal/signature");
    for (class, constants) in [
        layout!(CuboidView: data, pitch, slice_pitch, width, height, depth, element_bytes),
        layout!(CuboidImage: handle, width, height, depth, scale_x, scale_y, scale_z),
    ] {
        let text = java_class(class, &constants);
        write(&java, &format!("{class}.java"), &text)?;
    }
    let resources = folder.join("resources/dev/cuboid");
    write(&resources, "cuboid_view.h", HEADER)
}

fn main() -> ExitCode {
    let Some(folder) = env::args_os().nth(1) else {
        eprintln!("usage: cuboid-views FOLDER");
        return ExitCode::FAILURE;
    };
    match generate(Path::new(&folder)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot write to {}: {error}", folder.display());
            ExitCode::FAILURE
        }
    }
}
