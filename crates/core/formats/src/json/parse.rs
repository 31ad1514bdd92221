//! Builds a [`JsonTree`] from the tokens of jsonc-parser's scanner.
//!
//! That crate's own tree takes many times the memory, and its limit on nesting is not ours.

use std::borrow::Cow;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use quadrille_ecs::{Error, Result};

use super::{JsonTree, NodeSlot};
use crate::spelling::shown;
use crate::text::error_after;

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl JsonTree {
    /// Parses decoded text, in which arrays and objects may nest `max_depth` deep.
    pub fn parse(name: String, text: String, max_depth: usize) -> Result<JsonTree> {
        if u32::try_from(text.len()).is_err() {
            return Err(Error::new(format!("{name}: the text is larger than 4 GB")));
        }
        let mut parser = Parser {
            name: &name,
            text: &text,
            scanner: Scanner::new(&text, &STRICT),
            slots: Vec::new(),
            max_depth,
        };
        let first = parser.token()?;
        parser.value(first, 0)?;
        if parser.token()?.is_some() {
            let help = "\n  help: a file holds one value; put several in `[` and `]`, with commas";
            return Err(parser.unexpected("the end of the file", help));
        }
        let mut slots = parser.slots;
        slots.shrink_to_fit();
        Ok(JsonTree { name, text, slots })
    }
}

/// The contents of a string that has been parsed once already.
pub(super) fn unescape(raw: &str) -> Cow<'_, str> {
    match Scanner::new(raw, &STRICT).scan() {
        Ok(Some(Token::String(text))) => text,
        _ => unreachable!("a tree holds only strings that the scanner accepted"),
    }
}

struct Parser<'a> {
    name: &'a str,
    text: &'a str,
    scanner: Scanner<'a>,
    slots: Vec<NodeSlot>,
    max_depth: usize,
}

impl<'a> Parser<'a> {
    fn token(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => return Err(self.unscannable(&error)),
            }
        }
    }

    /// Adds the value that starts with `first`, the scanner's current token.
    fn value(&mut self, first: Option<Token>, depth: usize) -> Result {
        let (start, end) = (self.scanner.token_start(), self.scanner.token_end());
        let index = self.slots.len();
        self.slots.push(NodeSlot {
            start: start as u32,
            end: end as u32,
        });
        let close = match first {
            Some(Token::Null | Token::Boolean(_) | Token::Number(_)) => return Ok(()),
            Some(Token::String(_)) => return self.check_string(start, end),
            Some(Token::OpenBracket) => Token::CloseBracket,
            Some(Token::OpenBrace) => Token::CloseBrace,
            _ => return Err(self.unexpected("a value", "")),
        };
        if depth == self.max_depth {
            return Err(self.error(start, format!("nested deeper than the limit of {depth}")));
        }
        self.contents(start, close, depth + 1)?;
        self.slots[index].end = self.slots.len() as u32;
        Ok(())
    }

    fn contents(&mut self, open: usize, close: Token, depth: usize) -> Result {
        let mut separated = true;
        while let Some(token) = self.token()? {
            match token {
                _ if token == close => return Ok(()),
                Token::Comma if !separated => {
                    separated = true;
                    continue;
                }
                _ if !separated => {
                    return Err(self.unexpected(&format!("`,` or `{}`", close.as_str()), ""));
                }
                _ if close == Token::CloseBracket => self.value(Some(token), depth)?,
                Token::String(_) => self.entry(token, depth)?,
                _ => return Err(self.unexpected("a key in double quotes", "")),
            }
            separated = false;
        }
        let bracket = &self.text[open..=open];
        Err(self.error(
            open,
            format!("the file ends before this `{bracket}` is closed"),
        ))
    }

    fn entry(&mut self, key: Token, depth: usize) -> Result {
        self.value(Some(key), depth)?;
        if self.token()? != Some(Token::Colon) {
            return Err(self.unexpected("`:`", ""));
        }
        let first = self.token()?;
        self.value(first, depth)
    }

    /// The scanner lets a string run over lines, which would hide where a quote is missing.
    fn check_string(&self, start: usize, end: usize) -> Result {
        let bytes = &self.text.as_bytes()[start..end];
        match bytes.iter().position(|&byte| byte < b' ') {
            None => Ok(()),
            Some(at) if bytes[at] == b'\n' => {
                Err(self.error(start, "this string is not closed on its line".into()))
            }
            Some(at) => {
                let escape = format!("\\u{:04x}", bytes[at]);
                let message = format!("a control character in a string\n  help: write `{escape}`");
                Err(self.error(start + at, message))
            }
        }
    }

    fn unexpected(&self, wanted: &str, help: &str) -> Error {
        let start = self.scanner.token_start();
        let found = match &self.text[start..self.scanner.token_end()] {
            "" => "the end of the file".into(),
            token => format!("`{}`", shown(token)),
        };
        self.error(start, format!("expected {wanted}, found {found}{help}"))
    }

    fn unscannable(&self, error: &ParseError) -> Error {
        let start = self.text.floor_char_boundary(error.range().start);
        let mut message = error.kind().to_string();
        message[..1].make_ascii_lowercase();
        if let ParseErrorKind::UnexpectedToken = error.kind() {
            let rest = self.text[start..].chars().take(40);
            let mut word: String = rest.take_while(|c| !" \t\n,:]}".contains(*c)).collect();
            if word.starts_with(['“', '”', '„', '‘', '’']) {
                message = "a curly quote\n  help: write strings in straight quotes, `\"`".into();
            } else if self.text[start..].starts_with("# ") {
                message = "`#` is not JSON\n  help: a comment starts with `//`".into();
            } else {
                word = shown(&word);
                message = format!("`{word}` is not JSON\n  help: text goes in double quotes");
            }
        }
        self.error(start, message)
    }

    fn error(&self, at: usize, message: String) -> Error {
        error_after(self.name, &self.text[..at], message)
    }
}
