//! Parses the top level of PTX files.

use super::tokens::Tokens;
use super::{Declaration, File, Function, Linkage, Parsed, body, declaration};
use crate::LoadError;

/// Keeps every count that grows with the text within 32 bits.
const MAX_TEXT_BYTES: usize = 256 << 20;

/// Parses one or more files, each of which starts with `.version`.
pub fn parse(text: &str) -> Parsed<Vec<File<'_>>> {
    if text.len() > MAX_TEXT_BYTES {
        let message = format!(
            "{} bytes of PTX exceed the limit of {MAX_TEXT_BYTES}",
            text.len()
        );
        return Err(LoadError::new(1, message));
    }
    let mut tokens = Tokens::new(text);
    let mut files = Vec::new();
    loop {
        let mut file = header(&mut tokens)?;
        while !matches!(tokens.peek(), "" | ".version") {
            item(&mut tokens, &mut file)?;
        }
        files.push(file);
        if tokens.peek().is_empty() {
            return Ok(files);
        }
    }
}

fn header<'a>(tokens: &mut Tokens<'a>) -> Parsed<File<'a>> {
    tokens.expect(".version")?;
    let version = (tokens.peek().split_once('.'))
        .and_then(|(major, minor)| Some((major.parse().ok()?, minor.parse().ok()?)))
        .ok_or_else(|| tokens.expected("a version such as 8.0"))?;
    tokens.advance();
    tokens.expect(".target")?;
    let target = (tokens.peek().split_once('_'))
        .and_then(|(_, number)| number.trim_end_matches(['a', 'f']).parse().ok())
        .ok_or_else(|| tokens.expected("a target such as sm_75"))?;
    tokens.advance();
    while tokens.accept(",") {
        tokens.name()?;
    }
    if tokens.accept(".address_size") && !tokens.accept("64") {
        return Err(tokens.error("only .address_size 64 is supported"));
    }
    Ok(File {
        version,
        target,
        ..File::default()
    })
}

fn item<'a>(tokens: &mut Tokens<'a>, file: &mut File<'a>) -> Parsed<()> {
    if tokens.accept(".file") {
        file.source_files
            .insert(tokens.integer()?, tokens.string()?);
        while tokens.accept(",") {
            tokens.number()?;
        }
    } else if tokens.accept(".section") {
        tokens.skip_past("}")?;
    } else if tokens.accept(".pragma") {
        tokens.skip_past(";")?;
    } else {
        let linkage = linkage(tokens);
        if matches!(tokens.peek(), ".entry" | ".func") {
            file.functions.extend(function(tokens, linkage)?);
        } else {
            file.variables
                .extend(declaration::statement(tokens, linkage)?);
        }
    }
    Ok(())
}

fn linkage(tokens: &mut Tokens<'_>) -> Linkage {
    let linkage = match tokens.peek() {
        ".visible" => Linkage::Visible,
        ".weak" | ".common" => Linkage::Weak,
        ".extern" => Linkage::Extern,
        _ => return Linkage::Private,
    };
    tokens.advance();
    linkage
}

/// Gives nothing for a prototype.
fn function<'a>(tokens: &mut Tokens<'a>, linkage: Linkage) -> Parsed<Option<Function<'a>>> {
    let mut function = Function {
        line: tokens.line(),
        linkage,
        is_kernel: tokens.advance() == ".entry",
        results: parameters(tokens)?,
        name: tokens.name()?,
        parameters: parameters(tokens)?,
        max_block: None,
        required_block: None,
        body: Vec::new(),
    };
    while tokens.peek().starts_with('.') {
        let line = tokens.line();
        match tokens.advance() {
            ".maxntid" => function.max_block = Some(extent(tokens)?),
            ".reqntid" => function.required_block = Some(extent(tokens)?),
            ".minnctapersm" | ".maxnctapersm" | ".maxnreg" => drop(tokens.number()?),
            ".pragma" => tokens.skip_past(";")?,
            ".noreturn" => {}
            other => {
                return Err(LoadError::new(
                    line,
                    format!("unsupported directive {other}"),
                ));
            }
        }
    }
    if tokens.accept(";") {
        return Ok(None);
    }
    function.body = body::parse(tokens)?;
    Ok(Some(function))
}

fn parameters<'a>(tokens: &mut Tokens<'a>) -> Parsed<Vec<Declaration<'a>>> {
    if tokens.accept("(") {
        tokens.list(")", declaration::parameter)
    } else {
        Ok(Vec::new())
    }
}

fn extent(tokens: &mut Tokens<'_>) -> Parsed<[u32; 3]> {
    let mut extent = [tokens.integer()?, 1, 1];
    for size in &mut extent[1..] {
        if tokens.accept(",") {
            *size = tokens.integer()?;
        }
    }
    Ok(extent)
}
