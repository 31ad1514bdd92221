//! Turns the engine's poses, sizes and tile maps into rapier's shapes, and takes those apart again.

mod frame;
mod outline;
mod pieces;
mod polygon;
mod shapes;
mod tiles;

pub use frame::Frame;
pub use pieces::{Piece, for_each_piece};
pub use shapes::{Built, Layout, build, middle};
pub use tiles::{Region, Regions, Tiles};
