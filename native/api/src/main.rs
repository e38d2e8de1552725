//! The generator's command line, which the Gradle build runs.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use cuboid_api::{SourceFile, c, describe, java};

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let (folder, files) = match arguments.as_slice() {
        [command, folder] if command == "java" => (folder, java::sources(&describe())),
        [command, folder] if command == "header-check" => (folder, c::header_check(&describe())),
        _ => {
            eprintln!("usage: cuboid-api (java | header-check) FOLDER");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = write(Path::new(folder), files) {
        eprintln!("cannot write to {}: {error}", folder.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn write(folder: &Path, files: Vec<SourceFile>) -> io::Result<()> {
    for file in files {
        let path = folder.join(file.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, file.text)?;
    }
    Ok(())
}
