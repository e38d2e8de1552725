//! The names, registers and frame of one function.

use std::collections::{HashMap, HashSet};

use super::{Decoded, Symbol, invalid};
use crate::Parameter;
use crate::program::Register;
use crate::syntax::{Declaration, Statement};
use crate::types::Type;

/// An index into a function's table of jump targets.
pub type Label = usize;

#[derive(Default)]
struct Scope<'a> {
    names: HashMap<&'a str, Symbol>,
    /// The prefix and count of each `%r<n>`. Its registers enter `names` on first use.
    ranges: HashMap<&'a str, u32>,
    /// The names and prefixes that were declared as predicates.
    predicates: HashSet<&'a str>,
    labels: HashMap<&'a str, Label>,
    branch_targets: HashMap<&'a str, &'a [&'a str]>,
    outer_frame_bytes: usize,
}

impl Scope<'_> {
    fn has_in_range(&self, name: &str) -> bool {
        let digits = name.bytes().rev().take(10).take_while(u8::is_ascii_digit);
        (1..=digits.count()).any(|length| {
            let (prefix, number) = name.split_at(name.len() - length);
            let count = self.ranges.get(prefix);
            count.is_some_and(|&count| number.parse().is_ok_and(|number: u32| number < count))
        })
    }
}

#[derive(Default)]
pub struct Scopes<'a> {
    open: Vec<Scope<'a>>,
    /// Each scope of the body, last first, with its labels: a jump may precede its label.
    unopened: Vec<Scope<'a>>,
    /// The op at which each label stands.
    pub targets: Vec<usize>,
    pub registers: Register,
    frame_top: usize,
    pub frame_bytes: usize,
    pub frame_align: usize,
}

impl<'a> Scopes<'a> {
    /// Starts in the scope of the parameters.
    pub fn new(body: &'a [Statement<'a>]) -> Self {
        let mut scopes = Self::default();
        let mut nesting = Vec::new();
        for statement in body {
            match (statement, nesting.last().copied()) {
                (Statement::OpenScope, _) => {
                    nesting.push(scopes.unopened.len());
                    scopes.unopened.push(Scope::default());
                }
                (Statement::CloseScope, _) => drop(nesting.pop()),
                (Statement::Label(name), Some(index)) => {
                    let label = scopes.new_label();
                    scopes.unopened[index].labels.insert(name, label);
                }
                (Statement::BranchTargets(name, labels), Some(index)) => {
                    scopes.unopened[index].branch_targets.insert(name, labels);
                }
                _ => {}
            }
        }
        scopes.unopened.reverse();
        scopes.open.push(Scope::default());
        scopes.frame_align = 16;
        scopes
    }

    pub fn enter(&mut self) {
        let mut scope = self.unopened.pop().unwrap_or_default();
        scope.outer_frame_bytes = self.frame_top;
        self.open.push(scope);
    }

    pub fn leave(&mut self) {
        self.frame_top = self.open.pop().map_or(0, |scope| scope.outer_frame_bytes);
    }

    fn innermost(&mut self) -> &mut Scope<'a> {
        self.open.last_mut().expect("the parser balances braces")
    }

    pub fn new_label(&mut self) -> Label {
        self.targets.push(0);
        self.targets.len() - 1
    }

    pub fn new_register(&mut self) -> Register {
        self.registers += 1;
        self.registers - 1
    }

    pub fn define(&mut self, name: &'a str, symbol: Symbol) {
        self.innermost().names.insert(name, symbol);
    }

    pub fn define_registers(&mut self, declaration: &Declaration<'a>) {
        if declaration.element == Type::PREDICATE {
            self.innermost().predicates.insert(declaration.name);
        }
        if let Some(count) = declaration.range {
            self.innermost().ranges.insert(declaration.name, count);
        } else {
            let register = self.new_register();
            self.define(declaration.name, Symbol::Register(register));
        }
    }

    pub fn is_predicate(&self, name: &str) -> bool {
        let prefix = name.trim_end_matches(|it: char| it.is_ascii_digit());
        let mut scopes = self.open.iter().rev();
        let declaring = scopes.find(|it| it.names.contains_key(name) || it.has_in_range(name));
        declaring.is_some_and(|it| {
            it.predicates
                .contains(if it.has_in_range(name) { prefix } else { name })
        })
    }

    /// Gives a variable a place in the frame until its scope ends.
    pub fn define_in_frame(&mut self, declaration: &Declaration<'a>) -> Parameter {
        let place = Parameter {
            offset: self.frame_top.next_multiple_of(declaration.align),
            size: declaration.size,
        };
        self.frame_top = place.offset + place.size;
        self.frame_bytes = self.frame_bytes.max(self.frame_top);
        self.frame_align = self.frame_align.max(declaration.align);
        self.define(declaration.name, Symbol::Frame(place));
        place
    }

    pub fn lookup(&mut self, name: &'a str) -> Option<Symbol> {
        for depth in (0..self.open.len()).rev() {
            if let Some(&symbol) = self.open[depth].names.get(name) {
                return Some(symbol);
            }
            if self.open[depth].has_in_range(name) {
                let symbol = Symbol::Register(self.new_register());
                self.open[depth].names.insert(name, symbol);
                return Some(symbol);
            }
        }
        None
    }

    fn find<T: Copy>(
        &self,
        name: &str,
        table: impl for<'s> Fn(&'s Scope<'a>) -> &'s HashMap<&'a str, T>,
    ) -> Decoded<T> {
        match self
            .open
            .iter()
            .rev()
            .find_map(|scope| table(scope).get(name))
        {
            Some(&found) => Ok(found),
            None => invalid(format!("there is no label {name}")),
        }
    }

    pub fn label(&self, name: &str) -> Decoded<Label> {
        self.find(name, |scope| &scope.labels)
    }

    pub fn branch_targets(&self, name: &str) -> Decoded<&'a [&'a str]> {
        self.find(name, |scope| &scope.branch_targets)
    }
}
