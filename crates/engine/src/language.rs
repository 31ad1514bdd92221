//! Languages, on Fluent. A game's translations are `locales/TAG/*.ftl`, and each machine has its own language.
//!
//! ```
//! use quadrille::language::Language;
//! use quadrille::prelude::*;
//!
//! fn switch(input: Res<Input>, mut language: ResMut<Language>) -> Result {
//!     if input.pressed(Key::F2) { language.set("ja") } else { Ok(()) }
//! }
//!
//! let app = App::new("Hello").spawn(Label::key("greeting").with_arg("name", "Ada"));
//! app.systems(Frame, switch).start()?;
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_language::{Language, LanguageInfo};
