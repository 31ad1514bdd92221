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
mod groups;
mod lettering;
mod light;
mod marks;
mod materials;
mod mesh;
mod painters;
mod pen;
mod post;
mod quad_cache;
mod runs;
mod shadows;
mod shape;
mod slicing;
mod sprite;
mod style;
mod styled_pens;
mod text;
mod textures;
mod trail;
mod tree_walk;
mod wording;

pub use atlas::{Atlas, AtlasRegion, RegionName};
pub use bounds::Drawn;
pub use brush::{Brush, Draw};
pub(crate) use builder::DrawListBuilder;
pub use canvas::Background;
pub(crate) use canvas::Canvas;
pub use groups::Mask;
pub use light::{Light, Lighting};
pub use mesh::Mesh;
pub(crate) use painters::Painter;
pub use pen::Pen;
pub use shadows::ShadowOutline;
pub use shape::{Shape, Stroke};
pub use sprite::{Filter, Region, Repeat, Sprite};
pub(crate) use text::reveal;
pub use text::{Align, Cluster, Fonts, Glyph, Icons, Reveal, Text, Typesetter, VAlign};
pub use textures::Texture;
use textures::TextureRegion;
pub use trail::Trail;
pub(crate) use trail::record_trails;
pub use wording::{TextMeasure, Translator, Wording};
