//! Helpers for writing source text.

/// One generated file.
pub struct SourceFile {
    /// Its place under the output folder, such as `dev/cuboid/internal/natives/Cu.java`.
    pub path: String,
    pub text: String,
}

/// Appends a formatted line to a `String`.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}
pub(crate) use emit;

/// Spells each item, with commas between.
pub(crate) fn list<T>(
    items: impl IntoIterator<Item = T>,
    spell: impl FnMut(T) -> String,
) -> String {
    items.into_iter().map(spell).collect::<Vec<_>>().join(", ")
}
