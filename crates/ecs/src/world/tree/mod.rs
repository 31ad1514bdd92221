//! Names, parents and children: entities as a tree with paths, like a file system's.

mod check;
pub(crate) mod current;
mod hierarchy;
mod names;
mod paths;

pub use hierarchy::{Children, Parent};
pub use names::Name;
pub use paths::Tree;

pub(crate) use check::TYPES;
pub(crate) use names::NameIndex;
