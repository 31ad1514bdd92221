//! What a [`Text`](crate::Text) or a widget says: translations' keys, their arguments, and rich text.
//!
//! ```
//! use quadrille::prelude::*;
//! use quadrille::text::{Reveal, Words};
//!
//! // The name stays text, whatever brackets it has.
//! let words = Words::from("[b]{name}[/b] wins").with_arg("name", "[wave]Ada").rich();
//! App::new("Rich").spawn((Position::default(), Text::of(words), Reveal::new(30.0))).start()?.tick()?;
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_draw::{Icons, Reveal, TextMeasure};
pub use quadrille_markup::{Arg, Args, Words, escape};
