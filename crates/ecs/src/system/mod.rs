//! Systems: plain functions, and the parameters that they can take.

mod binder;
mod claims;
mod column;
mod command_queue;
mod commands;
mod events;
mod function;
mod local;
mod outputs;
mod param;
mod resources;
mod rng;
mod tree;
mod workers;

pub use command_queue::CommandQueue;
pub use commands::Commands;
pub use events::{EventBuffer, EventReader, EventWriter};
pub use function::{Condition, SystemOutput};
pub use local::Local;
pub use outputs::Outputs;
pub use param::{Either, ParamGroup, SystemParam};
pub use resources::{Res, ResMut};
pub use rng::{Rng, Uniform};
pub use workers::Workers;

pub(crate) use binder::{Binder, StateLayout};
pub(crate) use claims::{AccessMode, Claim, ClaimTarget, Claims, QueryClaims};
pub(crate) use function::{Pass, RuleSystem, SharedSystem, SystemBody, SystemFunction};
pub(crate) use outputs::Append;
pub(crate) use param::{ParamItem, RawParam};
