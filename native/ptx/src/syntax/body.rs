//! Parses the statements of a function.

use super::tokens::Tokens;
use super::{Instruction, Linkage, Operand, Parsed, Position, Statement, declaration};

const MAX_SCOPE_DEPTH: usize = 256;
const MAX_OPERAND_DEPTH: usize = 2;

/// A body with its outer braces, which become the first and last statements.
pub fn parse<'a>(tokens: &mut Tokens<'a>) -> Parsed<Vec<Statement<'a>>> {
    tokens.expect("{")?;
    let mut statements = vec![Statement::OpenScope];
    let mut depth = 1;
    while depth > 0 {
        if tokens.accept("{") {
            depth += 1;
            if depth > MAX_SCOPE_DEPTH {
                return Err(tokens.error(format!("blocks nest over {MAX_SCOPE_DEPTH} deep")));
            }
            statements.push(Statement::OpenScope);
        } else if tokens.accept("}") {
            depth -= 1;
            statements.push(Statement::CloseScope);
        } else if tokens.accept(".loc") {
            statements.push(location(tokens)?);
        } else if tokens.accept(".pragma") {
            tokens.skip_past(";")?;
        } else if tokens.peek().starts_with('.') {
            let declarations = declaration::statement(tokens, Linkage::Private)?;
            statements.extend(declarations.into_iter().map(Statement::Declaration));
        } else if !tokens.accept(";") {
            statements.push(label_or_instruction(tokens)?);
        }
    }
    Ok(statements)
}

fn position(tokens: &mut Tokens<'_>) -> Parsed<Position> {
    Ok(Position {
        file: tokens.integer()?,
        line: tokens.integer()?,
        column: tokens.integer()?,
    })
}

fn location<'a>(tokens: &mut Tokens<'a>) -> Parsed<Statement<'a>> {
    let here = position(tokens)?;
    let mut inlined_at = None;
    if tokens.accept(",") {
        tokens.skip_past("inlined_at")?;
        inlined_at = Some(position(tokens)?);
    }
    Ok(Statement::Location {
        position: here,
        inlined_at,
    })
}

fn label_or_instruction<'a>(tokens: &mut Tokens<'a>) -> Parsed<Statement<'a>> {
    let line = tokens.line();
    let mut guard = None;
    if tokens.accept("@") {
        let when = !tokens.accept("!");
        guard = Some((tokens.name()?, when));
    }
    let name = tokens.name()?;
    if guard.is_none() && tokens.accept(":") {
        if tokens.accept(".branchtargets") {
            return Ok(Statement::BranchTargets(
                name,
                tokens.list(";", Tokens::name)?,
            ));
        }
        // A call is checked against the function that it reaches, so these are not needed.
        if tokens.accept(".callprototype") || tokens.accept(".calltargets") {
            tokens.skip_past(";")?;
        }
        return Ok(Statement::Label(name));
    }
    let operands = tokens.list(";", |tokens| {
        let first = operand(tokens, 0)?;
        Ok(if tokens.accept("|") {
            Operand::Pair(Box::new([first, operand(tokens, 0)?]))
        } else {
            first
        })
    })?;
    Ok(Statement::Instruction(Instruction {
        line,
        guard,
        name,
        operands,
    }))
}

fn operand<'a>(tokens: &mut Tokens<'a>, depth: usize) -> Parsed<Operand<'a>> {
    if depth < MAX_OPERAND_DEPTH {
        let inner = |tokens: &mut Tokens<'a>| operand(tokens, depth + 1);
        if tokens.accept("{") {
            return Ok(Operand::Vector(tokens.list("}", inner)?));
        } else if tokens.accept("(") {
            return Ok(Operand::List(tokens.list(")", inner)?));
        } else if tokens.accept("[") {
            return Ok(Operand::Address(tokens.list("]", inner)?));
        }
    }
    if tokens.accept("!") {
        Ok(Operand::Not(tokens.name()?))
    } else if tokens.at_name() {
        Ok(Operand::Name(tokens.name()?, tokens.offset()?))
    } else {
        tokens.number()
    }
}
