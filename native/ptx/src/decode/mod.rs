//! Links parsed files and lowers their instructions to ops.

mod builder;
mod function;
mod instructions;
mod link;
mod modifiers;
mod registers;
mod scopes;
mod widened;

pub use link::link;

/// Why an instruction is refused. The caller adds its name and line.
enum Refusal {
    Unsupported,
    Invalid(String),
}

type Decoded<T = ()> = Result<T, Refusal>;

fn invalid<T>(reason: impl Into<String>) -> Decoded<T> {
    Err(Refusal::Invalid(reason.into()))
}

/// What a name stands for.
#[derive(Clone, Copy)]
enum Symbol {
    Register(crate::program::Register),
    /// A global or constant variable.
    Variable(usize),
    Shared(usize),
    DynamicShared,
    /// A local variable, or a parameter of a function that is not a kernel.
    Frame(crate::Parameter),
    KernelParameter(usize),
    Function(usize),
    /// A texture or surface reference.
    ImageReference(usize),
}
