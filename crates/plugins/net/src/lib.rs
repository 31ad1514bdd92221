//! Rollback multiplayer for Quadrille, on GGRS. Each machine joins its game to a [`Match`].
//!
//! GGRS exchanges input, predicts it, and says when to roll back. Around it, this crate adds the
//! handshake, checksums, spectators, and an agreement on who has gone and at which tick.
//!
//! ```
//! use std::net::UdpSocket;
//!
//! use quadrille_net::{Match, Network, Udp};
//! use quadrille_runtime::Game;
//!
//! let (own, other) = (UdpSocket::bind("127.0.0.1:0")?, UdpSocket::bind("127.0.0.1:0")?);
//! let udp = Udp::new(own, &[other.local_addr()?.to_string()])?;
//! let mut game = Game::new("Duel");
//! Match::player(1, udp).with_input_delay(3).join(&mut game)?;
//! assert_eq!(game.world().resource::<Network>()?.local_player(), Some(1));
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod agreement;
mod ggrs_message;
mod hello;
mod history;
mod join;
mod link;
mod network;
mod packet;
mod round;
mod session;
mod settings;
mod sync_test;
mod transport;

pub use join::Match;
pub use network::{Network, NetworkEvent, PlayerState};
pub use packet::MAX_PACKET;
pub use sync_test::sync_test;
pub use transport::{Transport, Udp};
