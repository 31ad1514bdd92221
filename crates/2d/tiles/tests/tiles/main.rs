//! Tile maps, as data and as they are drawn.

mod drawing;
mod maps;
