//! Splits text into tokens, one ahead of the parser.

use super::{Operand, Parsed};
use crate::LoadError;

/// A cursor over tokens. Each is a slice of the text, and the end is an empty one.
pub struct Tokens<'a> {
    rest: &'a str,
    current: &'a str,
    line: u32,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

/// The length of the token at the start of `text`, which is not empty.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let scan = |continues: &dyn Fn(usize) -> bool| {
        (1..bytes.len())
            .find(|&at| !continues(at))
            .unwrap_or(bytes.len())
    };
    let in_double_colon = |at: usize| {
        bytes[at] == b':' && (bytes[at - 1] == b':' || bytes.get(at + 1) == Some(&b':'))
    };
    match bytes[0] {
        b'"' => text[1..]
            .find(['"', '\n'])
            .map_or(1, |end| if bytes[end + 1] == b'"' { end + 2 } else { 1 }),
        b'.' => scan(&|at| is_word(bytes[at])),
        b'0'..=b'9' => {
            let decimal = !bytes.get(1).is_some_and(|byte| b"xXfFdD".contains(byte));
            scan(&|at| match bytes[at] {
                b'+' | b'-' => decimal && matches!(bytes[at - 1], b'e' | b'E'),
                byte => is_word(byte) || byte == b'.',
            })
        }
        first if is_word(first) || first == b'%' => {
            scan(&|at| is_word(bytes[at]) || bytes[at] == b'.' || in_double_colon(at))
        }
        _ => text.chars().next().map_or(1, char::len_utf8),
    }
}

fn parse_number(text: &str) -> Option<Operand<'static>> {
    let integer = |digits: &str, radix| {
        let digits = digits.strip_suffix('U').unwrap_or(digits);
        u64::from_str_radix(digits, radix)
            .ok()
            .map(Operand::Integer)
    };
    match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => integer(digits, 16),
        Some(("0b" | "0B", digits)) => integer(digits, 2),
        Some(("0f" | "0F", digits)) => u32::from_str_radix(digits, 16).ok().map(Operand::Single),
        Some(("0d" | "0D", digits)) => {
            let bits = u64::from_str_radix(digits, 16).ok()?;
            Some(Operand::Double(f64::from_bits(bits)))
        }
        _ if text.contains(['.', 'e', 'E']) => text.parse().ok().map(Operand::Double),
        _ => integer(text, if text.starts_with('0') { 8 } else { 10 }),
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self {
            rest: text.trim_start_matches('\u{feff}'),
            current: "",
            line: 1,
        };
        tokens.advance();
        tokens
    }

    pub fn peek(&self) -> &'a str {
        self.current
    }

    pub fn line(&self) -> u32 {
        self.line
    }

    /// Returns the current token and moves past it.
    pub fn advance(&mut self) -> &'a str {
        self.skip_blanks();
        let length = if self.rest.is_empty() {
            0
        } else {
            token_length(self.rest)
        };
        let (next, rest) = self.rest.split_at(length);
        self.rest = rest;
        std::mem::replace(&mut self.current, next)
    }

    fn skip_blanks(&mut self) {
        loop {
            let text = self.rest;
            let length = if text.starts_with("//") {
                text.find('\n').unwrap_or(text.len())
            } else if let Some(comment) = text.strip_prefix("/*") {
                comment.find("*/").map_or(0, |end| end + 4)
            } else {
                let blank = |c: char| c.is_ascii_whitespace() || c == '\0';
                text.len() - text.trim_start_matches(blank).len()
            };
            if length == 0 {
                return;
            }
            self.line += text[..length].bytes().filter(|&byte| byte == b'\n').count() as u32;
            self.rest = &text[length..];
        }
    }

    pub fn error(&self, message: impl Into<String>) -> LoadError {
        LoadError::new(self.line, message)
    }

    pub fn expected(&self, what: &str) -> LoadError {
        match self.current {
            "" => self.error(format!("expected {what}, but the text ends")),
            found => self.error(format!("expected {what}, found `{found:.80}`")),
        }
    }

    /// Moves past `token` if it is next.
    pub fn accept(&mut self, token: &str) -> bool {
        let found = self.current == token;
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.accept(token) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{token}`")))
        }
    }

    /// Moves past everything up to and including `token`.
    pub fn skip_past(&mut self, token: &str) -> Parsed<()> {
        while !self.current.is_empty() && self.current != token {
            self.advance();
        }
        self.expect(token)
    }

    pub fn at_name(&self) -> bool {
        let starts_name = |c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '$' | '%');
        self.current.starts_with(starts_name)
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        if self.at_name() {
            Ok(self.advance())
        } else {
            Err(self.expected("a name"))
        }
    }

    /// A string, without its quotes.
    pub fn string(&mut self) -> Parsed<&'a str> {
        let unquoted = self
            .current
            .strip_prefix('"')
            .and_then(|text| text.strip_suffix('"'));
        let text = unquoted.ok_or_else(|| self.expected("a string"))?;
        self.advance();
        Ok(text)
    }

    /// A literal, with its sign.
    pub fn number(&mut self) -> Parsed<Operand<'a>> {
        let negative = self.accept("-");
        let number = parse_number(self.current).ok_or_else(|| self.expected("a number"))?;
        self.advance();
        Ok(match number {
            Operand::Integer(value) if negative => Operand::Integer(value.wrapping_neg()),
            Operand::Single(bits) if negative => Operand::Single(bits ^ 1 << 31),
            Operand::Double(value) if negative => Operand::Double(-value),
            number => number,
        })
    }

    /// An integer that fits `T`.
    pub fn integer<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        let line = self.line;
        let Operand::Integer(value) = self.number()? else {
            return Err(LoadError::new(line, "expected an integer"));
        };
        T::try_from(value).map_err(|_| LoadError::new(line, format!("{value} is out of range")))
    }

    /// The `+4` or `-4` after a name, or 0.
    pub fn offset(&mut self) -> Parsed<u64> {
        if self.accept("+") || self.current == "-" {
            self.integer()
        } else {
            Ok(0)
        }
    }

    /// Items between commas, up to and including `end`.
    pub fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(end) {
            if !items.is_empty() && !self.accept(",") {
                return Err(self.expected(&format!("`,` or `{end}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
