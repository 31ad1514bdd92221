//! What the widgets that say something have in common.

use quadrille_ecs::Component;
use quadrille_markup::{Args, Words};

/// What a widget says, borrowed from it.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is as in `Words`")]
pub struct Saying<'a> {
    pub text: &'a str,
    pub key: &'a str,
    pub args: &'a Args,
    pub rich: bool,
}

impl Saying<'_> {
    /// That of a widget with no words.
    pub const NOTHING: Self = Self {
        text: "",
        key: "",
        args: &Args(quadrille_ecs::Map::new()),
        rich: false,
    };

    /// Whether it has neither a text nor a key.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.key.is_empty()
    }
}

impl<'a> From<&'a Words> for Saying<'a> {
    fn from(words: &'a Words) -> Self {
        Self {
            text: &words.text,
            key: &words.key,
            args: &words.args,
            rich: words.rich,
        }
    }
}

/// A component that says something.
pub trait Worded: Component {
    /// What it says.
    fn saying(&self) -> Saying<'_>;

    /// Its text and its arguments.
    fn words_mut(&mut self) -> (&mut String, &mut Args);
}

/// Declares a widget with a `String` of text, and beside it `key`, `args` and `rich`. In a level the text may be an
/// object that has those, so the widget is read by way of a second struct.
macro_rules! worded {
    (
        $(#[$($attribute:tt)*])*
        pub struct $Name:ident as $rename:tt from $Written:ident $written:tt {
            $(before { $($(#[$($before_doc:tt)*])* pub $before:ident: $Before:ty = $before_default:expr,)* })?
            $(#[doc = $text_doc:tt])*
            pub $text:ident: String,
            $($(#[$($doc:tt)*])* pub $field:ident: $Field:ty = $default:expr,)*
        }
    ) => {
        $(#[$($attribute)*])*
        #[derive(PartialEq)]
        #[serde(rename = $rename, from = $written)]
        #[non_exhaustive]
        pub struct $Name {
            $($($(#[$($before_doc)*])* pub $before: $Before,)*)?
            $(#[doc = $text_doc])*
            pub $text: String,
            $($(#[$($doc)*])* pub $field: $Field,)*
            /// The key of a translation to say instead.
            #[serde(skip_serializing_if = "String::is_empty")]
            pub key: String,
            /// What goes into the translation, or in place of each `{name}` in the text.
            #[serde(skip_serializing_if = "quadrille_markup::Args::is_empty")]
            pub args: quadrille_markup::Args,
            /// Whether what it says has markup, such as `[b]`.
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            pub rich: bool,
        }

        #[quadrille_ecs::data]
        #[serde(rename = $rename, default, deny_unknown_fields)]
        struct $Written {
            $($($(#[$($before_doc)*])* $before: $Before,)*)?
            $(#[doc = $text_doc])*
            $text: quadrille_markup::Words,
            $($(#[$($doc)*])* $field: $Field,)*
            /// The key of a translation to say instead.
            key: String,
            /// What goes into the translation, or in place of each `{name}` in the text.
            args: quadrille_markup::Args,
            /// Whether what it says has markup, such as `[b]`.
            rich: bool,
        }

        impl Default for $Written {
            fn default() -> Self {
                Self {
                    $($($before: $before_default,)*)?
                    $text: Default::default(),
                    $($field: $default,)*
                    key: String::new(),
                    args: Default::default(),
                    rich: false,
                }
            }
        }

        impl From<$Written> for $Name {
            fn from(written: $Written) -> Self {
                let words = written.$text.joined(written.key, written.args, written.rich);
                Self {
                    $($($before: written.$before,)*)?
                    $text: words.text,
                    $($field: written.$field,)*
                    key: words.key,
                    args: words.args,
                    rich: words.rich,
                }
            }
        }

        impl Default for $Name {
            fn default() -> Self {
                $Written::default().into()
            }
        }

        impl $Name {
            /// One that says these words, and has the defaults for the rest.
            pub fn of(words: impl Into<quadrille_markup::Words>) -> Self {
                $Written { $text: words.into(), ..Default::default() }.into()
            }

            /// One that says the translation with this key.
            pub fn key(key: impl Into<String>) -> Self {
                Self::of(quadrille_markup::Words::key(key))
            }

            /// Sets one of the [`args`](Self::args).
            #[must_use]
            pub fn with_arg(mut self, name: &str, value: impl Into<quadrille_markup::Arg>) -> Self {
                self.args.set(name, value);
                self
            }
        }

        impl $crate::widgets::Worded for $Name {
            fn saying(&self) -> $crate::widgets::Saying<'_> {
                $crate::widgets::Saying { text: &self.$text, key: &self.key, args: &self.args, rich: self.rich }
            }

            fn words_mut(&mut self) -> (&mut String, &mut quadrille_markup::Args) {
                (&mut self.$text, &mut self.args)
            }
        }
    };
}
pub(super) use worded;
