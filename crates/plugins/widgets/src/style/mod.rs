//! How widgets look: the theme's colours and measures, and the named styles of its file.

mod book;
mod look;
mod rules;
mod theme;

pub use book::{StyleBook, ThemeFile};
pub use look::{Look, StateWeights, faded};
pub use rules::{StyleRule, UiStyles};
pub use theme::Theme;
pub use theme::{LINE_HEIGHT, ROW_HEIGHT, TITLE_SIZE};
