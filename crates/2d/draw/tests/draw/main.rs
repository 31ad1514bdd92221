//! What a world draws, in which order, and through which cameras.

mod cameras;
mod drawing;
mod layers;
mod polygons;
mod spawn_order;
