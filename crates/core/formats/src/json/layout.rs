//! Edits the entries of a JSON array or object while preserving all other formatting and comments.
//!
//! The text must have been parsed successfully before. Only one level of nesting is split up at a
//! time. "Trivia" means whitespace and comments.

use std::borrow::Cow;

use super::{parse, push_key};

/// What a new line is indented by, beyond its parent.
pub const INDENT: &str = "  ";

/// An array or object, split into its entries and the spaces and comments around them, so that
/// it can be edited with the rest left as written.
pub struct JsonLayout {
    is_object: bool,
    /// Its entries, in the order written.
    pub entries: Vec<JsonEntry>,
    has_trailing_comma: bool,
    /// Spaces and comments before the closing bracket.
    trailing_trivia: String,
    /// The indent of the line on which it opens.
    indent: String,
}

/// An item of an array, or a key and its value, in a [`JsonLayout`].
#[derive(Default)]
pub struct JsonEntry {
    /// Spaces and comments before it.
    leading_trivia: String,
    /// In an object, the key, the colon and any trivia before the value.
    key_text: String,
    /// The value's text.
    pub value: String,
    /// Spaces and comments before its comma.
    before_comma: String,
    /// A comment that ends its line.
    end_comment: String,
    /// The indent of the line on which it starts.
    pub indent: String,
}

impl JsonEntry {
    /// The key of an object's entry.
    pub fn key(&self) -> Cow<'_, str> {
        parse::unescape(&self.key_text[..value_length(&self.key_text)])
    }
}

/// The length of the spaces and comments that `text` starts with.
fn trivia_length(text: &str) -> usize {
    let mut rest = text.trim_start();
    while let Some(length) = comment_length(rest) {
        rest = rest[length..].trim_start();
    }
    text.len() - rest.len()
}

fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => Some(text[2..].find("*/").map_or(text.len(), |end| end + 4)),
        _ => None,
    }
}

/// The length of the comments that `text` starts with, if they end the line.
fn end_comment_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        let rest = text[length..].trim_start_matches([' ', '\t']);
        match comment_length(rest) {
            Some(comment) => length = text.len() - rest.len() + comment,
            None if rest.starts_with('\n') => return text.len() - rest.len(),
            None => return 0,
        }
    }
}

/// The length of the value that `text` starts with.
pub(super) fn value_length(text: &str) -> usize {
    if !text.starts_with(['"', '[', '{']) {
        let ends = |letter: char| letter.is_whitespace() || ",]}/".contains(letter);
        return text.find(ends).unwrap_or(text.len());
    }
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0);
    loop {
        match bytes[at] {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            b'/' => at += comment_length(&text[at..]).unwrap_or(1) - 1,
            b'"' => {
                at += 1;
                while bytes[at] != b'"' {
                    at += 1 + usize::from(bytes[at] == b'\\');
                }
            }
            _ => {}
        }
        at += 1;
        if depth == 0 {
            return at;
        }
    }
}

/// The indent of the last line of `text`.
pub(super) fn last_indent(text: &str) -> &str {
    let line = &text[text.rfind('\n').map_or(0, |end| end + 1)..];
    &line[..line.len() - line.trim_start().len()]
}

/// Moves every line but the first from one indent to another.
pub fn reindent(text: &str, from: &str, to: &str) -> String {
    let mut lines = text.split('\n');
    let mut out = String::from(lines.next().unwrap_or_default());
    for line in lines {
        out.push('\n');
        match line.strip_prefix(from) {
            Some(rest) if !line.is_empty() => out.extend([to, rest]),
            _ => out.push_str(line),
        }
    }
    out
}

impl JsonLayout {
    /// Opens an array or object that starts on a line of this indent. It may panic unless `text` is
    /// valid, as a [`JsonNode::source`](super::JsonNode::source) is.
    pub fn of(text: &str, indent: &str) -> JsonLayout {
        let mut rest = &text[1..text.len() - 1];
        let take = |rest: &mut &str, length: usize| {
            let (taken, after) = rest.split_at(length);
            *rest = after;
            taken.to_owned()
        };
        let (is_object, mut has_trailing_comma) = (text.starts_with('{'), false);
        let mut entries = Vec::<JsonEntry>::new();
        while trivia_length(rest) < rest.len() {
            let mut entry = JsonEntry::default();
            let length = trivia_length(rest);
            entry.leading_trivia = take(&mut rest, length);
            entry.indent = match entries.last() {
                _ if entry.leading_trivia.contains('\n') => {
                    last_indent(&entry.leading_trivia).to_owned()
                }
                Some(last) => last.indent.clone(),
                None => indent.to_owned(),
            };
            if is_object {
                let mut length = value_length(rest);
                length += trivia_length(&rest[length..]) + ":".len();
                length += trivia_length(&rest[length..]);
                entry.key_text = take(&mut rest, length);
            }
            let length = value_length(rest);
            entry.value = take(&mut rest, length);
            let length = trivia_length(rest);
            has_trailing_comma = rest[length..].starts_with(',');
            if has_trailing_comma {
                entry.before_comma = take(&mut rest, length);
                rest = &rest[1..];
            }
            let length = end_comment_length(rest);
            entry.end_comment = take(&mut rest, length);
            entries.push(entry);
        }
        JsonLayout {
            is_object,
            entries,
            has_trailing_comma,
            trailing_trivia: rest.to_owned(),
            indent: indent.to_owned(),
        }
    }

    /// The array or object as text again.
    pub fn text(&self) -> String {
        let mut out = String::from(if self.is_object { '{' } else { '[' });
        let mut end_comment = "";
        for (place, entry) in self.entries.iter().enumerate() {
            push_after_comment(&mut out, end_comment, &entry.leading_trivia, &entry.indent);
            out.extend([&*entry.key_text, &entry.value, &entry.before_comma]);
            if self.has_trailing_comma || place + 1 < self.entries.len() {
                out.push(',');
            }
            end_comment = &entry.end_comment;
        }
        push_after_comment(&mut out, end_comment, &self.trailing_trivia, &self.indent);
        out + if self.is_object { "}" } else { "]" }
    }

    /// The index of an object's first entry whose key is wanted.
    pub fn position(&self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        (self.entries.iter()).position(|entry| is_wanted(&entry.key()))
    }

    /// Whether its entries have a line each.
    pub fn is_multiline(&self) -> bool {
        match self.entries.last() {
            Some(last) => last.leading_trivia.contains('\n'),
            None => self.trailing_trivia.contains('\n'),
        }
    }

    /// If the list is empty, makes entries that are added later go on a line each.
    pub fn make_multiline(&mut self) {
        if self.entries.is_empty() && !self.is_multiline() {
            self.trailing_trivia = format!("{}\n{}", self.trailing_trivia.trim_end(), self.indent);
        }
    }

    /// The indent of the line on which a new entry would start.
    pub fn new_indent(&self) -> String {
        match self.entries.last() {
            Some(last) => last.indent.clone(),
            None if self.is_multiline() => format!("{}{INDENT}", self.indent),
            None => self.indent.clone(),
        }
    }

    /// Inserts an entry. A multi-line `value` must be given unindented.
    pub fn insert(&mut self, place: usize, key: Option<&str>, value: &str) {
        let indent = self.new_indent();
        let mut entry = JsonEntry {
            leading_trivia: match self.is_multiline() {
                true => format!("\n{indent}"),
                false => " ".into(),
            },
            value: reindent(value, "", &indent),
            indent,
            ..JsonEntry::default()
        };
        key.inspect(|key| push_key(&mut entry.key_text, key));
        let is_multiline = self.is_multiline();
        match self.entries.first_mut() {
            // What follows the opening bracket on its line stays there.
            Some(first) if place == 0 => match first.leading_trivia.find('\n') {
                Some(end) => {
                    let opening = String::from_iter(first.leading_trivia.drain(..end));
                    match opening.contains("/*") {
                        true => first.leading_trivia.insert_str(0, &opening),
                        false => entry.leading_trivia.insert_str(0, &opening),
                    }
                }
                None => std::mem::swap(&mut first.leading_trivia, &mut entry.leading_trivia),
            },
            None if is_multiline => {
                let comments = self.trailing_trivia.trim_end().len();
                entry
                    .leading_trivia
                    .insert_str(0, &self.trailing_trivia[..comments]);
                self.trailing_trivia.drain(..comments);
            }
            None if self.trailing_trivia.is_empty() => entry.leading_trivia.clear(),
            _ => {}
        }
        self.entries.insert(place, entry);
    }

    /// Adds an entry at the end, or before the last one if appending would add a comma to that
    /// one's line, and so make the diff larger.
    pub fn add(&mut self, key: &str, value: &str) {
        let spares_a_line = self.is_multiline() && !self.has_trailing_comma;
        let place = self.entries.len().saturating_sub(spares_a_line.into());
        self.insert(place, Some(key), value);
    }

    /// Removes one entry, as [`retain`](Self::retain) does.
    pub fn remove(&mut self, place: usize) {
        self.retain(|index, _| index != place);
    }

    /// Removes entries, each with the comment that ends its line. Comments above one stay.
    pub fn retain(&mut self, mut keep: impl FnMut(usize, &mut JsonEntry) -> bool) {
        let mut left: Option<String> = None;
        let mut kept = Vec::with_capacity(self.entries.len());
        for (place, mut entry) in std::mem::take(&mut self.entries).into_iter().enumerate() {
            if let Some(left) = left.take() {
                entry.leading_trivia =
                    joined(left, &entry.leading_trivia, kept.is_empty(), &entry.indent);
            }
            match keep(place, &mut entry) {
                true => kept.push(entry),
                false => left = Some(entry.leading_trivia),
            }
        }
        match left.as_deref().map(str::trim_end) {
            Some("") if kept.is_empty() && self.trailing_trivia.trim().is_empty() => {
                self.trailing_trivia.clear()
            }
            Some(comments) => {
                let mut trailing_trivia = String::new();
                push_after_comment(
                    &mut trailing_trivia,
                    comments,
                    &self.trailing_trivia,
                    &self.indent,
                );
                self.trailing_trivia = trailing_trivia;
            }
            None => {}
        }
        self.entries = kept;
    }
}

/// The leading trivia for an entry whose predecessor was removed. `left` is the predecessor's, and
/// `own` is the entry's.
fn joined(left: String, own: &str, is_first: bool, indent: &str) -> String {
    let lines = |text: &str| text.matches('\n').count();
    if own.trim().is_empty() {
        let says_more = is_first || !left.trim().is_empty() || lines(&left) > lines(own);
        return if says_more { left } else { own.to_owned() };
    }
    let mut leading_trivia = String::new();
    push_after_comment(&mut leading_trivia, left.trim_end(), own, indent);
    leading_trivia
}

/// Appends a comment and then `trivia`, with a line break between them if `trivia` starts with
/// none.
fn push_after_comment(out: &mut String, comment: &str, trivia: &str, indent: &str) {
    out.push_str(comment);
    let rest = trivia.trim_start_matches([' ', '\t']);
    match comment.is_empty() || rest.starts_with('\n') {
        true => out.push_str(trivia),
        false => out.extend(["\n", indent, rest]),
    }
}
