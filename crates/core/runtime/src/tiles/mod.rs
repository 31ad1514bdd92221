//! Tile maps: a grid of cells in chunks, what the tiles in them mean, and their drawing.

mod cells;
mod grid;
mod kinds;
mod map;
mod paint;
mod properties;
mod set;
mod tile;
mod written;

pub use grid::{Stagger, TileGrid, TileLayout};
pub use kinds::{TileKind, TileSheet};
pub use map::{Blocking, TileMap, TileOrder};
pub(crate) use paint::paint;
pub use properties::Properties;
pub use set::{TileLook, TileSet};
pub use tile::Tile;
