//! The local world: this machine's own menus, HUD and cameras. It is never saved, hashed or rolled back. Its systems read
//! the [`Simulation`], and change it only by [`Orders`].
//!
//! ```
//! use quadrille::local::*;
//! use quadrille::prelude::*;
//!
//! #[event]
//! struct Buy(u32);
//!
//! #[resource]
//! struct Coins(u32);
//!
//! fn shop(input: Res<Input>, simulation: Res<Simulation>, mut orders: Orders) -> Result {
//!     match input.pressed(Key::B) && simulation.resource::<Coins>()?.0 >= 3 {
//!         true => orders.send(Buy(3)),
//!         false => Ok(()),
//!     }
//! }
//!
//! fn pay(orders: OrderReader<Buy>, mut coins: ResMut<Coins>) {
//!     for (_player, Buy(price)) in orders.iter() {
//!         coins.0 = coins.0.saturating_sub(price);
//!     }
//! }
//!
//! let mut game = App::new("Shop").resource(Coins(5)).systems(LocalFrame, shop).systems(Tick, pay).start()?;
//! game.controls().press(Key::B);
//! game.run_ticks(2)?;
//! assert_eq!(game.world().resource::<Coins>()?.0, 2);
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_draw::Tracks;
pub use quadrille_input::{OrderReader, Orders};
pub use quadrille_local::{LocalPrefab, Owner, SimEvents, Simulation};
pub use quadrille_runtime::{LocalDraw, LocalFrame, LocalStart};
