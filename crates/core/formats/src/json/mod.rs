//! JSON with comments, as a tree in which every value knows its place in the file.
//!
//! The tree is the text and eight bytes for each key and value, in the order written. Numbers
//! stay text until their type is known, so none is rounded twice.

mod fault;
mod layout;
mod parse;
mod write;

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};

pub use fault::Fault;
pub use layout::{INDENT, JsonEntry, JsonLayout, reindent};
pub use write::{
    ARRAY, OBJECT, json_string, non_finite, push_float, push_key, push_list, push_string,
};

use crate::spelling::shown;

/// A parsed file.
pub struct JsonTree {
    name: String,
    text: String,
    slots: Vec<NodeSlot>,
}

#[derive(Clone, Copy)]
struct NodeSlot {
    /// The first byte, which also tells the kind.
    start: u32,
    /// For an array or object, the slot after its contents. Otherwise the byte after its text.
    end: u32,
}

impl fmt::Debug for JsonTree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl JsonTree {
    /// The value that is the whole file.
    pub fn root(&self) -> JsonNode<'_> {
        JsonNode {
            tree: self,
            index: 0,
        }
    }

    /// What errors call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Which of the kinds of JSON value a node is.
#[derive(Clone, Copy, PartialEq)]
pub enum JsonKind {
    /// `null`
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number, which [`JsonNode::raw`] gives as written.
    Number,
    /// A string, or an object's key.
    String,
    /// `[…]`
    Array,
    /// `{…}`
    Object,
}

/// A key or a value in a [`JsonTree`]. Two are equal if they are the same place in the same file.
#[derive(Clone, Copy)]
pub struct JsonNode<'t> {
    tree: &'t JsonTree,
    index: u32,
}

impl PartialEq for JsonNode<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.index == other.index
    }
}

impl Eq for JsonNode<'_> {}

impl Hash for JsonNode<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.index.hash(hasher);
    }
}

impl<'t> JsonNode<'t> {
    #[inline]
    fn slot(self) -> NodeSlot {
        self.tree.slots[self.index as usize]
    }

    #[inline]
    fn at(self, index: u32) -> Self {
        JsonNode { index, ..self }
    }

    /// Which kind of value it is.
    #[inline]
    pub fn kind(self) -> JsonKind {
        match self.tree.text.as_bytes()[self.slot().start as usize] {
            b'n' => JsonKind::Null,
            b't' => JsonKind::Bool(true),
            b'f' => JsonKind::Bool(false),
            b'"' => JsonKind::String,
            b'[' => JsonKind::Array,
            b'{' => JsonKind::Object,
            _ => JsonKind::Number,
        }
    }

    #[inline]
    fn is_container(self) -> bool {
        matches!(self.kind(), JsonKind::Array | JsonKind::Object)
    }

    /// The slot after this node and all that it holds.
    #[inline]
    fn after(self) -> u32 {
        if self.is_container() {
            self.slot().end
        } else {
            self.index + 1
        }
    }

    /// The text as written, or just the opening bracket of an array or object.
    #[inline]
    pub fn raw(self) -> &'t str {
        let NodeSlot { start, end } = self.slot();
        let end = if self.is_container() { start + 1 } else { end };
        &self.tree.text[start as usize..end as usize]
    }

    /// The place of its first byte in the file.
    #[inline]
    pub fn start(self) -> usize {
        self.slot().start as usize
    }

    /// The whole text as written, with the comments inside it.
    pub fn source(self) -> &'t str {
        let rest = &self.tree.text[self.start()..];
        &rest[..layout::value_length(rest)]
    }

    /// Its [`source`](Self::source), with the given string nodes inside it replaced.
    pub fn with_strings_replaced(self, mut strings: Vec<(JsonNode, String)>) -> String {
        strings.sort_by_key(|(node, _)| node.start());
        strings.dedup_by_key(|(node, _)| node.start());
        let (source, mut out, mut done) = (self.source(), String::new(), 0);
        for (node, text) in strings.into_iter().filter(|it| it.0.text() != it.1) {
            let start = node.start() - self.start();
            out.push_str(&source[done..start]);
            push_string(&mut out, &text);
            done = start + node.raw().len();
        }
        out + &source[done..]
    }

    /// The indent of the line on which it starts. A very long line is not searched for its start.
    pub fn indent(self) -> &'t str {
        let from = self
            .tree
            .text
            .floor_char_boundary(self.start().saturating_sub(4096));
        let before = &self.tree.text[from..self.start()];
        match before.contains('\n') {
            true => layout::last_indent(before),
            false => "",
        }
    }

    /// Whether it is `other`, or inside that.
    pub fn is_within(self, other: JsonNode) -> bool {
        std::ptr::eq(self.tree, other.tree) && (other.index..other.after()).contains(&self.index)
    }

    /// A string's contents, or the raw text of anything else.
    #[inline]
    pub fn text(self) -> Cow<'t, str> {
        let raw = self.raw();
        match self.kind() {
            JsonKind::String if raw.contains('\\') => parse::unescape(raw),
            JsonKind::String => Cow::Borrowed(&raw[1..raw.len() - 1]),
            _ => Cow::Borrowed(raw),
        }
    }

    /// An array's items, or an object's keys and values in turn.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = JsonNode<'t>> {
        let (mut next, end) = (self.index + 1, self.after());
        std::iter::from_fn(move || {
            let item = (next < end).then(|| self.at(next))?;
            next = item.after();
            Some(item)
        })
    }

    /// An object's keys with their values.
    pub fn entries(self) -> impl Iterator<Item = (JsonNode<'t>, JsonNode<'t>)> {
        let mut items = self.items();
        std::iter::from_fn(move || items.next().zip(items.next()))
    }

    /// An object's first value under `key`.
    pub fn get(self, key: &str) -> Option<JsonNode<'t>> {
        let found = self.entries().find(|(name, _)| name.text() == key);
        found.map(|(_, value)| value)
    }

    /// The key and value of an object that has exactly one.
    pub fn only_entry(self) -> Option<(JsonNode<'t>, JsonNode<'t>)> {
        let mut entries = self.entries();
        let only = self.kind() == JsonKind::Object;
        entries.next().filter(|_| only && entries.next().is_none())
    }

    /// The two items of an array that has exactly two.
    pub fn pair(self) -> Result<(JsonNode<'t>, JsonNode<'t>), Fault<'t>> {
        let mut items = self.items();
        match (self.kind(), items.next(), items.next(), items.next()) {
            (JsonKind::Array, Some(key), Some(value), None) => Ok((key, value)),
            _ => Err(self.expected("a `[key, value]` pair")),
        }
    }

    /// This node and all that it holds, at any depth.
    pub fn subtree(self) -> impl Iterator<Item = JsonNode<'t>> {
        (self.index..self.after()).map(move |index| self.at(index))
    }

    /// Refuses a key that this object has twice.
    pub fn check_keys(self) -> Result<(), Fault<'t>> {
        let keys = || self.entries().map(|(key, _)| key);
        // Most objects have a few keys, for which a set costs more than it saves.
        let repeat = if keys().nth(4).is_none() {
            keys().find(|key| {
                keys()
                    .take_while(|old| old != key)
                    .any(|old| old.text() == key.text())
            })
        } else {
            let mut seen = HashSet::new();
            keys().find(|key| !seen.insert(key.text()))
        };
        repeat.map_or(Ok(()), |key| Err(key.repeated("key")))
    }

    /// Refuses a key that any object in this value has twice.
    pub fn check_all_keys(self) -> Result<(), Fault<'t>> {
        let mut objects = self
            .subtree()
            .filter(|node| node.kind() == JsonKind::Object);
        objects.try_for_each(JsonNode::check_keys)
    }

    /// About how many bytes this value takes with no comments or spaces.
    pub fn compact_size(self) -> u64 {
        self.subtree().map(|node| node.raw().len() as u64 + 1).sum()
    }

    /// This value as strict JSON with no spaces.
    pub fn compact(self) -> String {
        let mut text = String::new();
        self.push_compact_with(&mut text, &|_| None);
        text
    }

    /// Appends this value as strict JSON with no spaces. A node for which `replace` returns a
    /// string is written as that string.
    pub fn push_compact_with(self, out: &mut String, replace: &dyn Fn(Self) -> Option<String>) {
        if let Some(text) = replace(self) {
            return push_string(out, &text);
        }
        out.push_str(self.raw());
        let object = self.kind() == JsonKind::Object;
        for (index, item) in self.items().enumerate() {
            if index > 0 {
                out.push(if object && index % 2 == 1 { ':' } else { ',' });
            }
            item.push_compact_with(out, replace);
        }
        if self.is_container() {
            out.push(if object { '}' } else { ']' });
        }
    }

    /// The value in a few words, to follow "found".
    pub fn describe(self) -> String {
        match self.kind() {
            JsonKind::Array => format!("an array of {}", self.items().count()),
            JsonKind::Object => "an object".into(),
            JsonKind::String => format!("the string \"{}\"", self.shown()),
            _ => format!("`{}`", self.shown()),
        }
    }

    /// Its text, shortened and escaped for an error message.
    pub fn shown(self) -> String {
        shown(&self.text())
    }
}
