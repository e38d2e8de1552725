//! Splits a description file into words and punctuation.

pub(crate) type Parsed<T> = Result<T, String>;

pub(crate) struct Tokens<'a> {
    file: &'a str,
    /// Each token with its line number.
    tokens: Vec<(&'a str, usize)>,
    position: usize,
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || character == '.'
}

impl<'a> Tokens<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        let mut tokens = Vec::new();
        for (index, line) in text.lines().enumerate() {
            let mut rest = line.trim_start();
            while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
                let length = if is_word_character(first) {
                    rest.find(|it| !is_word_character(it)).unwrap_or(rest.len())
                } else {
                    first.len_utf8()
                };
                tokens.push((&rest[..length], index + 1));
                rest = rest[length..].trim_start();
            }
        }
        Self {
            file,
            tokens,
            position: 0,
        }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.tokens.get(self.position).map(|(token, _)| *token)
    }

    /// Consumes the next token if it is this one.
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == Some(token);
        self.position += usize::from(found);
        found
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) {
            return Ok(());
        }
        self.unexpected(&format!("`{token}`"))
    }

    pub fn word(&mut self) -> Parsed<String> {
        match self.peek() {
            Some(word) if word.starts_with(is_word_character) => {
                self.position += 1;
                Ok(word.to_owned())
            }
            _ => self.unexpected("a name"),
        }
    }

    pub fn number(&mut self) -> Parsed<i64> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let digits = self.peek().unwrap_or_default();
        let parsed = match digits.strip_prefix("0x") {
            Some(hexadecimal) => i64::from_str_radix(hexadecimal, 16),
            None => digits.parse(),
        };
        let value = parsed.or_else(|_| self.unexpected("a number"))?;
        self.position += 1;
        Ok(sign * value)
    }

    /// Reads comma-separated items, up to and including the closing parenthesis.
    pub fn until_parenthesis<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        let file = self.file;
        Err(match self.tokens.get(self.position) {
            Some((token, line)) => format!("{file}.api:{line}: expected {wanted}, found `{token}`"),
            None => format!("{file}.api: expected {wanted}, found the end of the file"),
        })
    }
}
