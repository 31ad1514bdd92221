//! Where entities are, and how they move.

mod motion;
mod poses;
