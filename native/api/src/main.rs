//! The generator's command line, which the Gradle build runs.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let (target, outcome) = match arguments.as_slice() {
        [command, folder] if command == "java" => (folder, write_java(Path::new(folder))),
        _ => {
            eprintln!("usage: cuboid-api java FOLDER");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        eprintln!("cannot write {}: {error}", target.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn write_java(folder: &Path) -> io::Result<()> {
    for source in cuboid_api::java::sources(&cuboid_api::describe()) {
        let path = folder.join(source.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, source.text)?;
    }
    Ok(())
}
