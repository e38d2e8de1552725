//! Parses the declarations of variables, registers and parameters.

use super::tokens::Tokens;
use super::{Declaration, Initial, Linkage, Operand, Parsed, Storage};
use crate::types::Type;

const MAX_VARIABLE_BYTES: usize = 1 << 40;
const MAX_ALIGNMENT: usize = 1 << 16;

/// A declaration of one or more names, with its semicolon.
pub fn statement<'a>(tokens: &mut Tokens<'a>, linkage: Linkage) -> Parsed<Vec<Declaration<'a>>> {
    let common = qualifiers(tokens, linkage)?;
    tokens.list(";", |tokens| declarator(tokens, common.clone()))
}

pub fn parameter<'a>(tokens: &mut Tokens<'a>) -> Parsed<Declaration<'a>> {
    if tokens.peek() != ".param" {
        return Err(tokens.expected("`.param`"));
    }
    let declaration = qualifiers(tokens, Linkage::Private)?;
    // What follows `.ptr` describes the memory pointed to, not the parameter.
    if tokens.accept(".ptr") {
        while tokens.peek().starts_with('.') {
            if tokens.advance() == ".align" {
                tokens.number()?;
            }
        }
    }
    declarator(tokens, declaration)
}

/// Everything before the name.
fn qualifiers<'a>(tokens: &mut Tokens<'a>, linkage: Linkage) -> Parsed<Declaration<'a>> {
    let mut storage = match tokens.peek() {
        ".reg" => Storage::Register,
        ".global" => Storage::Global,
        ".const" => Storage::Constant,
        ".shared" => Storage::Shared,
        ".local" => Storage::Local,
        ".param" => Storage::Parameter,
        other if other.starts_with('.') => {
            return Err(tokens.error(format!("unsupported directive {other}")));
        }
        _ => return Err(tokens.expected("a directive")),
    };
    tokens.advance();
    let mut align = 1_usize;
    let element = loop {
        if tokens.accept(".align") {
            align = tokens.integer()?;
            if !align.is_power_of_two() || align > MAX_ALIGNMENT {
                return Err(tokens.error(format!("{align} is not a valid alignment")));
            }
        } else if tokens.accept(".attribute") {
            // The host can reach every variable here, so this changes nothing.
            for token in ["(", ".managed", ")"] {
                tokens.expect(token)?;
            }
        } else if storage == Storage::Global && tokens.accept(".texref") {
            storage = Storage::Texture;
            break Type::U64;
        } else if storage == Storage::Global && tokens.accept(".surfref") {
            storage = Storage::Surface;
            break Type::U64;
        } else {
            let element = tokens.peek().strip_prefix('.').and_then(Type::named);
            let element = element.ok_or_else(|| tokens.expected("a supported type"))?;
            tokens.advance();
            break element;
        }
    };
    Ok(Declaration {
        line: tokens.line(),
        name: "",
        linkage,
        storage,
        element,
        size: element.bytes(),
        align: align.max(element.bytes()),
        range: None,
        initializer: Vec::new(),
    })
}

/// The name, its dimensions and its initializer.
fn declarator<'a>(tokens: &mut Tokens<'a>, mut result: Declaration<'a>) -> Parsed<Declaration<'a>> {
    let name = tokens.name()?;
    result.name = name;
    if result.storage == Storage::Register {
        if tokens.accept("<") {
            result.range = Some(tokens.integer()?);
            tokens.expect(">")?;
        }
        return Ok(result);
    }
    let mut open_ended = false;
    while tokens.accept("[") {
        if tokens.accept("]") {
            open_ended = true;
            continue;
        }
        result.size = result.size.saturating_mul(tokens.integer()?);
        if result.size > MAX_VARIABLE_BYTES {
            return Err(tokens.error(format!("{name} is over {MAX_VARIABLE_BYTES} bytes")));
        }
        tokens.expect("]")?;
    }
    if matches!(result.storage, Storage::Global | Storage::Constant) && tokens.accept("=") {
        result.initializer = if tokens.accept("{") {
            tokens.list("}", initial)?
        } else {
            vec![initial(tokens)?]
        };
    }
    let initialized = result.initializer.len() * result.element.bytes();
    if open_ended {
        result.size = initialized;
    } else if initialized > result.size {
        return Err(tokens.error(format!("{name} has more initial values than elements")));
    }
    Ok(result)
}

fn initial<'a>(tokens: &mut Tokens<'a>) -> Parsed<Initial<'a>> {
    let mut shift = 0;
    let mut value = if tokens.at_name() {
        address(tokens)?
    } else {
        tokens.number()?
    };
    // `0xFF00(address)` picks one byte of an address.
    if let Operand::Integer(mask @ 1..) = value
        && tokens.accept("(")
    {
        shift = mask.trailing_zeros();
        value = address(tokens)?;
        tokens.expect(")")?;
    }
    Ok(Initial { value, shift })
}

fn address<'a>(tokens: &mut Tokens<'a>) -> Parsed<Operand<'a>> {
    let mut name = tokens.name()?;
    if name == "generic" && tokens.accept("(") {
        name = tokens.name()?;
        tokens.expect(")")?;
    }
    Ok(Operand::Name(name, tokens.offset()?))
}
