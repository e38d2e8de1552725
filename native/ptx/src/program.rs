//! The decoded form of a module: what `decode` produces and `run` executes.

use std::collections::BTreeMap;

use crate::error::name_line;
use crate::image::{Fetch, SurfaceAccess};
use crate::lanes::{LaneFunction, Row, RowFunction};
use crate::types::{Integer, Space};
use crate::{Parameter, SourceLine};

/// The most registers that a thread may hold, over all its active calls.
pub const MAX_REGISTERS: usize = 1 << 15;
/// The most local memory that a thread may use, as on a GPU.
pub const MAX_LOCAL_BYTES: usize = 512 << 10;
/// Far more shared memory than any GPU gives a block.
pub const MAX_SHARED_BYTES: usize = 16 << 20;
/// The barriers that a block has.
pub const BARRIERS: usize = 16;
/// A function pointer is this plus the function's index, and so never a valid data address.
pub const FUNCTION_POINTER_BASE: u64 = 5 << 60;

#[derive(Default)]
pub struct Program {
    /// The code of all functions.
    pub ops: Vec<Op>,
    /// Where each op came from.
    pub origins: Vec<Origin>,
    pub constants: Vec<Row>,
    pub functions: Vec<Function>,
    /// One for each kernel.
    pub entries: Vec<Entry>,
    /// One for each variable.
    pub initializers: Vec<Initializer>,
    pub source_files: Vec<String>,
    /// Whether any function asks where the driver's own part of shared memory is.
    pub uses_reserved_shared: bool,
}

impl Program {
    pub fn source_of(&self, op: usize) -> Option<SourceLine> {
        self.origins[op].source.map(|(file, line)| SourceLine {
            file: self.source_files[file as usize].clone(),
            line,
        })
    }

    /// Names the line of an op, for a message.
    pub fn line_of(&self, op: usize) -> String {
        name_line(self.source_of(op).as_ref(), self.origins[op].ptx_line)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub ptx_line: u32,
    /// An index into the source files, and a line.
    pub source: Option<(u32, u32)>,
}

#[derive(Default)]
pub struct Function {
    pub is_kernel: bool,
    pub start: usize,
    pub registers: usize,
    /// The size of its frame in local memory, where parameters and results lie too.
    pub frame_bytes: usize,
    pub frame_align: usize,
    pub parameters: Vec<Parameter>,
    pub results: Vec<Parameter>,
}

pub struct Entry {
    pub function: usize,
    /// The offset of each shared variable that the kernel can reach.
    pub shared_offsets: BTreeMap<usize, u64>,
    pub dynamic_shared_offset: usize,
}

pub struct Initializer {
    pub element_bytes: usize,
    pub elements: Vec<Datum>,
}

#[derive(Clone, Copy)]
pub enum Datum {
    Bits(u64),
    Address {
        variable: usize,
        offset: u64,
        shift: u32,
    },
}

/// An index into the current function's registers.
pub type Register = u32;

#[derive(Clone, Copy)]
pub enum Source {
    Register(Register),
    /// An index into the program's constants.
    Constant(u32),
}

/// One step of a warp. It reads all its inputs before it writes any of its (at most four) outputs.
pub struct Op {
    pub action: Action,
    pub inputs: Vec<Source>,
    pub outputs: Vec<Register>,
}

pub enum Action {
    /// Takes exactly four inputs.
    Compute(RowFunction),
    Read(Special),
    /// Reads a kernel parameter at an offset that was checked while decoding.
    ReadParameter(usize, Integer),
    /// Takes an address.
    Load(Access),
    /// Takes an address, then the elements.
    Store(Access),
    /// Takes an address and two operands. The function maps the old value and those to the new one.
    Atomic(Access, Box<dyn LaneFunction>),
    Fence,
    /// Closes the thread's group of asynchronous copies.
    CommitCopies,
    /// Waits for all the thread's closed groups of copies but the latest few.
    AwaitCopies {
        groups_left: u64,
    },
    /// Takes a handle, a layer, three coordinates and a mipmap level.
    Texture(Fetch),
    /// Takes a handle, a layer, three coordinates and, to write, the elements.
    Surface(SurfaceAccess),
    /// Takes a handle and gives the extent along an axis.
    Extent {
        surface: bool,
        axis: usize,
    },
    Jump(usize),
    /// Jumps in the lanes where the input predicate equals `when`.
    Branch {
        target: usize,
        when: bool,
    },
    /// Takes a function pointer.
    Call(Box<Call>),
    /// Takes the addresses of a format and of its arguments.
    Print,
    /// Takes the addresses of a condition and a file name, a line, and a function name's address.
    AssertionFailed,
    /// Takes a size.
    Malloc,
    /// Takes an address.
    Free,
    Return,
    Exit,
    Trap,
    /// Takes the barrier's number, a thread count (0 for the whole block) and a predicate.
    Barrier(Barrier),
    /// Takes the member mask, then up to three operands.
    Collective(Collective),
}

/// A value that depends on the thread or on the launch.
#[derive(Clone, Copy)]
pub enum Special {
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    GridSize(usize),
    Lane,
    Warp,
    ActiveMask,
    Nanoseconds,
    DynamicSharedBytes,
    TotalSharedBytes,
    /// The address of the words that a cooperative grid synchronizes on, shifted right.
    GridWorkspace(u32),
    Variable(usize),
    SharedVariable(usize),
    DynamicShared,
    ReservedShared,
    /// The local address of an offset in the current frame.
    Frame(usize),
}

#[derive(Clone, Copy)]
pub struct Access {
    pub space: Space,
    pub offset: u64,
    pub element: Integer,
    pub count: usize,
    pub semantics: Semantics,
    /// A bit for each element of a vector load whose value the function never uses.
    pub unused: u8,
}

impl Access {
    pub fn bytes(self) -> usize {
        self.element.bytes() * self.count
    }

    /// Whether it is volatile or atomic, and so perhaps how a loop waits for another thread.
    pub fn is_synchronizing(self) -> bool {
        !matches!(self.semantics, Semantics::Plain | Semantics::AsyncCopy)
    }
}

/// What an access promises about those of other threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Semantics {
    Plain,
    Volatile,
    /// An atomic instruction, or a load or store with a memory order.
    Atomic,
    CompareAndSwap,
    /// The write of `cp.async`.
    AsyncCopy,
}

/// The places in the caller's frame that a call copies from and to.
pub struct Call {
    pub arguments: Vec<Parameter>,
    pub results: Vec<Parameter>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Barrier {
    Sync,
    Arrive,
    Count,
    All,
    Any,
}

#[derive(Clone, Copy)]
pub enum Collective {
    Sync,
    Shuffle(Shuffle),
    /// Gives the lowest lane, and whether this is it.
    Elect,
    VoteAll,
    VoteAny,
    VoteUniform,
    Ballot,
    MatchAny(Integer),
    MatchAll(Integer),
    Reduce(Integer, fn(Integer, u64, u64) -> u64),
}

#[derive(Clone, Copy)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}
