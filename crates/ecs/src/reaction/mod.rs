//! The parameters that react to changes: `Entered`, `Left`, `Removed` and `Index`.
//!
//! Each such parameter is a *reader*. It has its own position, kept in the world, and gets the net
//! change since it last ran.

mod index;
mod removed;
mod transition;

pub use index::{Index, Indexed};
pub use removed::Removed;
pub use transition::{Entered, Left};
