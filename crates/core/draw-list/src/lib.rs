//! A picture as plain data. Drawing fills a [`DrawList`] with coloured and textured [`Quad`]s, a
//! [`DrawPass`] for each camera, and a renderer draws it on any thread with no access to the world.
//!
//! ```
//! use glam::{Mat2, Vec2, vec2};
//! use quadrille_draw_list::{Color, Depth, DrawPass, Quad, QuadStyle, ViewTransform};
//!
//! let (high, matrix) = (vec2(800.0, 600.0), Mat2::IDENTITY);
//! let mut pass = DrawPass::default();
//! pass.begin(ViewTransform { high, matrix, scale: 1.0, ..Default::default() });
//! for x in [100.0, 900.0] {
//!     let square = [vec2(x, 0.0), Vec2::X * 50.0, Vec2::Y * 50.0];
//!     pass.push(Depth::GROUND, Quad::new(square, Color::RED, QuadStyle::FLAT, [0; 2]));
//! }
//! assert_eq!(pass.quads.len(), 1, "the second is out of view");
//! ```

mod builtins;
mod color;
mod depth;
mod image;
mod list;
mod order;
mod pass;
mod quad;
mod render_state;
mod shader;
mod view_transform;

pub use builtins::Builtins;
pub use color::{Color, tinted};
pub use depth::Depth;
pub use image::{Image, Pixels};
pub use list::{DrawGroup, DrawList};
pub use pass::{Batch, DrawPass, PostEffect};
pub use quad::{Orientation, Quad, QuadStyle, pack_rect};
pub use render_state::{BlendMode, RenderState};
pub use shader::{Shader, ShaderProgram, ValueSlot};
pub use view_transform::{ViewTransform, mapped_bounds, transformed_bounds};
