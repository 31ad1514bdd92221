//! Rollback multiplayer for Quadrille, on GGRS. Games use it through the `quadrille` crate.
//!
//! GGRS exchanges input, predicts it, and says when to roll back. Around it, this crate adds the
//! handshake, checksums, spectators, and an agreement on who has gone and at which tick.

mod agreement;
mod hello;
mod history;
mod link;
mod network;
mod packet;
mod round;
mod session;
mod settings;
mod sync_test;
mod transport;

pub use network::{Network, NetworkEvent, PlayerState};
pub use packet::MAX_PACKET;
pub use settings::Match;
pub use sync_test::sync_test;
pub use transport::{Transport, Udp};
