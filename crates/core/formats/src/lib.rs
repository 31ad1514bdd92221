//! What every kind of Quadrille file is built on: decoding [`text`], [`json`] with comments and exact
//! error positions, [`spelling`] hints, portable [`asset_path`]s and [`atomic`] writes.
//!
//! ```
//! use quadrille_formats::json::JsonTree;
//! use quadrille_formats::text::decode_text;
//!
//! let text = decode_text("door.json", b"{\r\n  \"colour\": 1 // a comment\r\n}")?;
//! let tree = JsonTree::parse("door.json".into(), text, 8)?;
//! let (key, _) = tree.root().only_entry().unwrap();
//! let error = quadrille_ecs::Error::from(key.unknown("key", ["color", "size"]));
//! assert_eq!(
//!     error.to_string(),
//!     "door.json:2:3: unknown key `colour`\n  help: did you mean `color`?"
//! );
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

pub mod asset_path;
pub mod atomic;
pub mod file_system;
pub mod json;
pub mod spelling;
mod temp_files;
pub mod text;
