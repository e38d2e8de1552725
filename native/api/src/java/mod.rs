//! Generates Java.

pub(crate) mod natives;

use crate::Api;

/// One generated class.
pub struct SourceFile {
    /// Its place under the source root, such as `dev/cuboid/internal/natives/Cu.java`.
    pub path: String,
    pub text: String,
}

impl SourceFile {
    fn new(package: &str, class: &str, body: &str) -> Self {
        Self {
            path: format!("{}/{class}.java", package.replace('.', "/")),
            text: format!(
                "// Generated from native/api/description. Edit that, not this file.\n\
                 package {package};\n\n{body}"
            ),
        }
    }
}

/// Every generated class.
pub fn sources(api: &Api) -> Vec<SourceFile> {
    natives::sources(api)
}
