//! Turns the engine's poses, sizes and tile maps into rapier's shapes, and takes those apart again.

mod frame;
mod outline;
mod pieces;
mod polygon;
mod shapes;
mod tiles;

pub use frame::Frame;
pub use pieces::{ConvexPiece, for_each_piece};
pub use shapes::{BuiltShape, Layout, build, middle};
pub use tiles::{RegionCoords, Regions, TileGeometry};
