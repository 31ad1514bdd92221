//! Rollback multiplayer for 2 to 4 players. A game that ends in [`run_cli`](crate::App::run_cli) has
//! it already, by its flags. A [`Match`] sets one up in code, and [`Network`] says how it is going.
//!
//! ```no_run
//! use quadrille::net::{Match, Udp};
//! use quadrille::prelude::*;
//!
//! let udp = Udp::bind("0.0.0.0:7000", &["192.168.1.5:7000"])?;
//! App::new("Duel").network(Match::player(0, udp).with_input_delay(3)).run()?;
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_net::{
    MAX_PACKET, Match, Network, NetworkEvent, PlayerState, Transport, Udp, sync_test,
};
