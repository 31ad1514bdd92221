//! Holds what a host reports until one tick and one frame have each seen it.
//!
//! What a tick reads is recorded, so a replay or a rewind gets the same again. The ticks of a network
//! match hear nothing, because the other machines would not.

use quadrille_runtime::{TickKind, TickReadings};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What has been reported in one stretch of time. The default is what a game with no window hears.
pub(crate) trait News: Clone + Default + PartialEq + Serialize + DeserializeOwned {
    /// Its key in a tick's record.
    const KEY: &'static str;

    /// The part that still holds once it has been seen.
    fn lasting(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Inbox<T> {
    next_tick: T,
    next_frame: T,
    /// Present while a tick runs.
    tick: Option<(TickReadings, T)>,
    frame: T,
}

impl<T: News> Inbox<T> {
    pub fn report(&mut self, change: impl Fn(&mut T)) {
        change(&mut self.next_tick);
        change(&mut self.next_frame);
    }

    pub fn begin_frame(&mut self) {
        self.frame = take(&mut self.next_frame);
    }

    /// Is called as a tick begins, and with `None` as it ends.
    pub fn watch(&mut self, tick: Option<&TickReadings>) {
        self.tick = tick.map(|readings| {
            let news = match readings.kind() {
                TickKind::Live => take(&mut self.next_tick),
                TickKind::Recorded => T::default(),
                TickKind::Match => {
                    self.next_tick = self.next_tick.lasting();
                    T::default()
                }
            };
            (readings.clone(), news)
        });
    }

    /// The news for the running tick, or else for the present frame.
    pub fn read(&self) -> T {
        match &self.tick {
            None => self.frame.clone(),
            Some((readings, news)) if readings.kind() == TickKind::Recorded => {
                readings.read(T::KEY, news.clone())
            }
            // With nothing in its record, a recorded tick gets the default too.
            Some((_, news)) if *news == T::default() => T::default(),
            Some((readings, news)) => readings.read(T::KEY, news.clone()),
        }
    }

    /// Whether the running system acts for the person at this machine, and not for a replay or for
    /// all the players of a match.
    pub fn is_local(&self) -> bool {
        (self.tick.as_ref()).is_none_or(|(readings, _)| readings.kind() == TickKind::Live)
    }
}

fn take<T: News>(news: &mut T) -> T {
    std::mem::replace(news, news.lasting())
}
