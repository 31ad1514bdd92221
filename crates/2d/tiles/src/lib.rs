//! Tile maps: a grid of cells in chunks, what the tiles in them mean, and their drawing.
//!
//! ```
//! use glam::{ivec2, vec2};
//! use quadrille_tiles::{Blocking, TileKind, TileLayout, TileMap, TileSet};
//!
//! let mut wall = TileKind::new(0);
//! (wall.symbol, wall.solid) = (Some('#'), true);
//! let tiles = TileSet::new(Vec::new(), vec![wall])?;
//! let map = TileMap::new(vec2(16.0, 16.0), TileLayout::Orthogonal, tiles)?.with_rows(&["#."])?;
//! assert_eq!(map.blocking(ivec2(0, 0)), Blocking::Solid);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod cells;
mod grid;
mod kinds;
mod map;
mod paint;
mod plugin;
mod properties;
mod set;
mod shadows;
mod terrain;
mod terrain_rule;
mod tile;
mod written;

pub use grid::{Stagger, TileGrid, TileLayout};
pub use kinds::{TileKind, TileSheet};
pub use map::{Blocking, TileMap, TileOrder};
pub use paint::HiddenTileMaps;
pub use plugin::TilesPlugin;
pub use properties::Properties;
pub use set::{TileLook, TileSet};
pub use terrain_rule::TerrainRule;
pub use tile::Tile;
