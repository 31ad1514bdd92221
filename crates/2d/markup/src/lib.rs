//! What a text says, apart from how it is drawn: a translation's key, its arguments, and the markup of rich text.
//!
//! ```
//! use quadrille_markup::{Args, Marked};
//!
//! let args = Args::default().with("name", "[b]Mallory");
//! let markup = args.escaped().fill("[i]{name}[/i] wins");
//! assert_eq!(Marked::parse(&markup, 16.0, &|_| None).string, "[b]Mallory wins");
//! ```

mod args;
mod line_ends;
mod marked;
mod words;

pub use args::{Arg, Args, escape};
pub use line_ends::{SOFT_HYPHEN, normalize_line_ends};
pub use marked::{ICON_STAND_IN, Marked, PromptLook, SpanStyle, TextSpan};
pub use words::Words;
