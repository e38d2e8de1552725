//! Why a module was refused, and why a launch failed.

use std::fmt;

/// PTX that is malformed, or that uses something which is not emulated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    /// The line of the PTX text, counted from 1.
    pub line: u32,
    pub message: String,
}

impl LoadError {
    pub(crate) fn new(line: u32, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { line, message }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for LoadError {}

/// What ended a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    OutOfBounds,
    Freed,
    /// An access to the bytes between the rows of pitched memory.
    Padding,
    Misaligned,
    /// A texture or surface that does not exist, or does not suit the instruction.
    InvalidTexture,
    Assert,
    Trap,
    /// A barrier or a warp-wide instruction that can never complete.
    Deadlock,
    /// Two unordered accesses to shared memory, of which one writes.
    Race,
    Cancelled,
    StackOverflow,
    /// A call through a pointer that is not a function of that signature.
    InvalidCall,
    /// A `free` of what `malloc` did not return, or of what is freed already.
    InvalidFree,
    InvalidLaunch,
    OutOfResources,
}

/// A line of the CUDA source, known when the PTX was compiled with `-lineinfo` or `-G`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
}

/// How messages name a line: in the source if that is known, and else in the PTX.
pub(crate) fn name_line(source: Option<&SourceLine>, ptx_line: u32) -> String {
    match source {
        Some(source) => format!("{}:{}", source.file, source.line),
        None => format!("line {ptx_line} of its PTX"),
    }
}

/// A failed launch. Its `Display` is a complete message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub kernel: String,
    pub block: [u32; 3],
    pub thread: [u32; 3],
    /// Zero when no instruction is to blame; `block` and `thread` then mean nothing.
    pub ptx_line: u32,
    pub source: Option<SourceLine>,
    pub detail: String,
}

impl Fault {
    /// A fault that has yet to be told where it happened.
    #[cold]
    pub(crate) fn new(kind: FaultKind, detail: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            kind,
            kernel: String::new(),
            block: [0; 3],
            thread: [0; 3],
            ptx_line: 0,
            source: None,
            detail: detail.into(),
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kernel {}", demangled(&self.kernel))?;
        if self.ptx_line != 0 {
            for (name, [x, y, z]) in [("block", self.block), ("thread", self.thread)] {
                write!(f, ", {name} ({x}, {y}, {z})")?;
            }
            write!(f, ", at {}", name_line(self.source.as_ref(), self.ptx_line))?;
        }
        write!(f, ": {}", demangled(&self.detail))
    }
}

impl std::error::Error for Fault {}

/// The text with each symbol of C++ spelled as in its source, less a function's parameters.
fn demangled(text: &str) -> String {
    let options = cpp_demangle::DemangleOptions::new()
        .no_params()
        .no_return_type();
    let source_name = |word: &str| {
        let symbol = cpp_demangle::Symbol::new(word.starts_with("_Z").then_some(word)?).ok()?;
        let name = symbol.demangle_with_options(&options).ok()?;
        // The compiler puts what has internal linkage into a namespace of its own.
        let parts = name.split("::").filter(|it| !it.starts_with("_INTERNAL_"));
        Some(parts.collect::<Vec<_>>().join("::"))
    };
    let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
    text.split_inclusive(is_separator)
        .map(|piece| {
            let word = piece.trim_end_matches(is_separator);
            source_name(word).map_or(piece.to_owned(), |name| name + &piece[word.len()..])
        })
        .collect()
}
