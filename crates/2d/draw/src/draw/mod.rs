//! Turns the world into a `DrawList`: plain data that a renderer can draw on any thread.
//!
//! `DrawListBuilder` makes one `DrawPass` for each camera. Entities, and then `Draw` systems, add quads
//! to the passes through a `Pen`. Finally each pass is sorted and split into batches.

mod atlas;
mod bounds;
mod brush;
mod builder;
mod canvas;
mod columns;
mod entities;
mod light;
mod painters;
mod pen;
mod quad_cache;
mod shape;
mod slicing;
mod sprite;
mod text;
mod textures;
mod tree_walk;

pub use atlas::{Atlas, AtlasRegion, RegionName};
pub use bounds::Drawn;
pub use brush::{Brush, Draw};
pub(crate) use builder::DrawListBuilder;
pub use canvas::Background;
pub(crate) use canvas::Canvas;
pub use light::{Light, Lighting};
pub(crate) use painters::Painter;
pub use pen::Pen;
pub use shape::{Shape, Stroke};
pub use sprite::{Filter, Region, Repeat, Sprite};
pub use text::{Align, Fonts, Glyph, Text, Typesetter, VAlign};
pub use textures::Texture;
use textures::TextureRegion;
