//! `TickReadings`, through which a plug-in's resource lets ticks read what belongs to this machine.

use std::sync::Arc;

use quadrille_ecs::value::{Decoder, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::TickIo;

/// The running tick's record of what it has read from this machine, such as a volume. See
/// [`Game::watch_ticks`](crate::Game::watch_ticks).
#[derive(Clone)]
pub struct TickReadings {
    pub(crate) io: Arc<TickIo>,
    pub(crate) kind: TickKind,
}

/// Where a tick's input comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TickKind {
    /// This machine's players, now.
    Live,
    /// A replay or a history.
    Recorded,
    /// A network match. Every machine must give the tick the same readings.
    Match,
}

impl TickReadings {
    /// Where the tick's input comes from.
    pub fn kind(&self) -> TickKind {
        self.kind
    }

    /// Records `value` under `key`, and returns it. A recorded tick gets the value that it got the
    /// first time, if it asked then. One key must have one value throughout a tick.
    pub fn read<T: Serialize + DeserializeOwned>(&self, key: &str, value: T) -> T {
        let bytes = self.io.read(key, || encode(&value)).ok();
        let recorded = bytes.filter(|_| self.kind == TickKind::Recorded);
        (recorded.and_then(|bytes| Decoder::new(&bytes).decode().ok())).unwrap_or(value)
    }
}

impl std::fmt::Debug for TickReadings {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "TickReadings({:?})", self.kind)
    }
}
