//! One node type over both XML and JSON, which knows its position in its file for errors.
//!
//! Sheets and Tiled maps come in both formats with the same keys, so one reader serves the two.

mod warnings;
mod xml;

use std::borrow::Cow;
use std::fmt::Display;
use std::rc::Rc;

use quadrille_ecs::{Error, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::json::{self, JsonKind};
use quadrille_formats::spelling::{help, quoted};

pub use warnings::Warnings;

/// How deep elements, arrays and objects may nest.
pub const MAX_DEPTH: usize = 64;

/// A text file.
struct Source {
    path: AssetPath,
    /// What messages call it.
    name: String,
    text: String,
}

/// A byte offset in a file. Its line and column are computed only for a message.
#[derive(Clone)]
pub struct DocPlace(Rc<Source>, usize);

impl DocPlace {
    /// The file that it is in.
    pub fn file(&self) -> AssetPath {
        self.0.path
    }

    /// An error that starts with the file's name, the line and the column.
    pub fn error(&self, cause: impl Display) -> Error {
        let before = &self.0.text[..self.1];
        let line = 1 + before.bytes().filter(|&byte| byte == b'\n').count();
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        Error::new(format!("{}:{line}:{column}: {cause}", self.0.name))
    }
}

/// Parses a file as XML or as JSON, whichever it is, and gives `read` the root. `name` is what
/// messages call the file.
pub fn parse<T>(
    path: AssetPath,
    name: &str,
    text: String,
    read: impl FnOnce(DocNode) -> Result<T>,
) -> Result<T> {
    let name = name.to_owned();
    let source = &Rc::new(Source { path, name, text });
    if source.text.trim_start().starts_with('<') {
        let document = xml::parse(source)?;
        let raw = RawNode::Xml(document.root_element());
        return read(DocNode { source, raw });
    }
    let tree = json::JsonTree::parse(source.name.clone(), source.text.clone(), MAX_DEPTH)?;
    let raw = RawNode::Json(tree.root().require(JsonKind::Object, "an object")?);
    read(DocNode { source, raw })
}

/// An XML element or a JSON value.
#[derive(Clone, Copy)]
pub struct DocNode<'a> {
    source: &'a Rc<Source>,
    raw: RawNode<'a>,
}

#[derive(Clone, Copy)]
enum RawNode<'a> {
    Xml(roxmltree::Node<'a, 'a>),
    Json(json::JsonNode<'a>),
}

/// What an attribute, or a JSON string, number or boolean, can be read as.
pub trait Scalar: Sized {
    /// What an error says was expected, such as "a number".
    const WHAT: &str;

    /// `None` if the text is not one.
    fn of(text: &str) -> Option<Self>;
}

impl Scalar for String {
    const WHAT: &str = "text";
    fn of(text: &str) -> Option<Self> {
        Some(text.to_owned())
    }
}

impl Scalar for bool {
    const WHAT: &str = "true or false";
    fn of(text: &str) -> Option<Self> {
        match text.trim() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    }
}

impl Scalar for f64 {
    const WHAT: &str = "a number";
    fn of(text: &str) -> Option<Self> {
        text.trim().parse().ok().filter(|n: &f64| n.is_finite())
    }
}

impl Scalar for f32 {
    const WHAT: &str = "a number from -1e9 to 1e9";
    fn of(text: &str) -> Option<Self> {
        text.trim().parse().ok().filter(|n: &f32| n.abs() <= 1e9)
    }
}

macro_rules! whole {
    ($($type:ty, $range:expr, $what:literal;)*) => {$(
        impl Scalar for $type {
            const WHAT: &str = $what;
            fn of(text: &str) -> Option<Self> {
                let number = f64::of(text).filter(|n| n.fract() == 0.0 && $range.contains(n));
                number.map(|number| number as $type)
            }
        }
    )*};
}

whole! {
    u16, 0.0..=65535.0, "a whole number from 0 to 65,535";
    u32, 0.0..=4294967295.0, "a whole number from 0 to 4,294,967,295";
    // Small enough that sums of a few cannot overflow.
    i32, -1e8..=1e8, "a whole number from -100,000,000 to 100,000,000";
}

impl<'a> DocNode<'a> {
    fn with(self, raw: RawNode<'a>) -> Self {
        Self { raw, ..self }
    }

    /// The element's name. JSON has none.
    pub fn tag(self) -> Option<&'a str> {
        match self.raw {
            RawNode::Xml(element) => Some(element.tag_name().name()),
            RawNode::Json(_) => None,
        }
    }

    /// The element's name, or an object's `type`.
    pub fn kind(self) -> Result<String> {
        (self.tag().map(str::to_owned)).map_or_else(|| self.text("type"), Ok)
    }

    /// The file that it is in.
    pub fn file(self) -> AssetPath {
        self.source.path
    }

    /// Where it starts.
    pub fn place(self) -> DocPlace {
        let offset = match self.raw {
            RawNode::Xml(element) => element.range().start,
            RawNode::Json(value) => value.start(),
        };
        DocPlace(Rc::clone(self.source), offset)
    }

    /// An error about it, with its place.
    pub fn error(self, cause: impl Display) -> Error {
        self.place().error(cause)
    }

    /// The text inside an element, or that of a JSON value.
    pub fn contents(self) -> Cow<'a, str> {
        match self.raw {
            RawNode::Xml(element) => {
                let texts = element.children().filter(roxmltree::Node::is_text);
                texts.filter_map(|node| node.text()).collect()
            }
            RawNode::Json(value) => value.text(),
        }
    }

    /// The contents as a `T`.
    pub fn value<T: Scalar>(self) -> Result<T> {
        match self.raw {
            RawNode::Json(value) if matches!(value.kind(), JsonKind::Array | JsonKind::Object) => {
                None
            }
            _ => T::of(&self.contents()),
        }
        .ok_or_else(|| match self.raw {
            RawNode::Json(value) => value.expected(T::WHAT).into(),
            RawNode::Xml(_) => self.error(format!("expected {}", T::WHAT)),
        })
    }

    /// An attribute, or a field that is not `null`.
    pub fn get<T: Scalar>(self, key: &str) -> Result<Option<T>> {
        let RawNode::Xml(element) = self.raw else {
            return self.child(key).map(DocNode::value).transpose();
        };
        let read = |found: roxmltree::Attribute| {
            T::of(found.value()).ok_or_else(|| {
                let cause = format!("expected {}, found {}", T::WHAT, quoted(found.value()));
                DocPlace(Rc::clone(self.source), found.range().start).error(cause)
            })
        };
        element.attribute_node(key).map(read).transpose()
    }

    /// As [`get`](Self::get), with a default.
    pub fn or<T: Scalar>(self, key: &str, default: T) -> Result<T> {
        Ok(self.get(key)?.unwrap_or(default))
    }

    /// As [`get`](Self::get), for text that is empty by default.
    pub fn text(self, key: &str) -> Result<String> {
        self.or(key, String::new())
    }

    /// As [`get`](Self::get), for a value that must be there.
    pub fn need<T: Scalar>(self, key: &str) -> Result<T> {
        self.get(key)?.ok_or_else(|| self.missing(key))
    }

    /// The file that a value names, unless it is empty.
    pub fn path(self, key: &str) -> Result<Option<AssetPath>> {
        let text = self.text(key)?;
        Ok((!text.is_empty()).then(|| self.file().sibling(&text)))
    }

    /// Reads a keyword, and returns the value that `choices` pairs with it. The first is the
    /// default.
    pub fn choice<T: Copy>(self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        let word = self.or(key, choices[0].0.to_owned())?;
        let found = choices.iter().find(|choice| choice.0 == word);
        found.map(|choice| choice.1).ok_or_else(|| {
            let words = Vec::from_iter(choices.iter().map(|choice| choice.0));
            let all = Vec::from_iter(words.iter().map(|word| quoted(word))).join(", ");
            let help = help(&word, words, &format!("the choices are {all}"));
            self.error(format!("unknown `{key}` {}{help}", quoted(&word)))
        })
    }

    /// The error that it lacks `key`.
    pub fn missing(self, key: &str) -> Error {
        self.error(format!("`{key}` is missing"))
    }

    /// The first element of this name, or the field, unless it is `null`.
    pub fn child(self, key: &str) -> Option<DocNode<'a>> {
        let raw = match self.raw {
            RawNode::Xml(element) => {
                RawNode::Xml(element.children().find(|n| n.has_tag_name(key))?)
            }
            RawNode::Json(value) if value.kind() != JsonKind::Object => return None,
            RawNode::Json(value) => {
                RawNode::Json(value.get(key).filter(|v| v.kind() != JsonKind::Null)?)
            }
        };
        Some(self.with(raw))
    }

    /// As [`child`](Self::child), for one that must be there.
    pub fn need_child(self, key: &str) -> Result<DocNode<'a>> {
        self.child(key).ok_or_else(|| self.missing(key))
    }

    /// Which kind of JSON value it is. `None` for XML.
    pub fn json_kind(self) -> Option<JsonKind> {
        match self.raw {
            RawNode::Xml(_) => None,
            RawNode::Json(value) => Some(value.kind()),
        }
    }

    /// The elements inside this one, or the items of an array.
    pub fn items(self) -> Result<Box<dyn Iterator<Item = DocNode<'a>> + 'a>> {
        Ok(match self.raw {
            RawNode::Xml(element) => {
                let elements = element.children().filter(roxmltree::Node::is_element);
                Box::new(elements.map(move |element| self.with(RawNode::Xml(element))))
            }
            RawNode::Json(value) => {
                let items = value.require(JsonKind::Array, "an array")?.items();
                Box::new(items.map(move |item| self.with(RawNode::Json(item))))
            }
        })
    }

    /// The elements with one of these names, or the items of the array under `key`.
    pub fn all(self, tags: &[&str], key: &str) -> Result<Vec<DocNode<'a>>> {
        match self.raw {
            RawNode::Xml(_) => {
                let is_wanted = |node: &DocNode| node.tag().is_some_and(|tag| tags.contains(&tag));
                Ok(self.items()?.filter(is_wanted).collect())
            }
            RawNode::Json(value) => {
                value.require(JsonKind::Object, "an object")?;
                (self.child(key)).map_or(Ok(Vec::new()), |list| Ok(list.items()?.collect()))
            }
        }
    }

    /// The items of the JSON array under `key`.
    pub fn list(self, key: &str) -> Result<Vec<DocNode<'a>>> {
        self.all(&[], key)
    }

    /// The JSON array of `N` values under `key`.
    pub fn array<T: Scalar, const N: usize>(self, key: &str) -> Result<[T; N]> {
        let array = self.need_child(key)?;
        let items: Vec<T> = array.items()?.map(DocNode::value).collect::<Result<_>>()?;
        (items.try_into()).map_err(|_| array.error(format!("expected an array of {N}")))
    }

    /// The fields of a JSON object, or the attributes and child elements of an element. An
    /// attribute's node is the element itself.
    pub fn entries(self) -> Vec<(Cow<'a, str>, DocNode<'a>)> {
        match self.raw {
            RawNode::Xml(element) => {
                let attributes = element
                    .attributes()
                    .map(|found| (found.name().into(), self));
                let inside = self.items().into_iter().flatten();
                let inside = inside.filter_map(|node| Some((node.tag()?.into(), node)));
                attributes.chain(inside).collect()
            }
            RawNode::Json(value) if value.kind() != JsonKind::Object => Vec::new(),
            RawNode::Json(value) => (value.entries())
                .map(|(key, value)| (key.text(), self.with(RawNode::Json(value))))
                .collect(),
        }
    }
}
