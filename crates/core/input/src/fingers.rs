//! Follows the fingers that a host reports, and hands them out a tick at a time.

use std::collections::VecDeque;

use glam::Vec2;
use quadrille_ecs::World;

use crate::touch::{Touch, TouchPhase};

/// The most fingers that are remembered while no tick runs, and the most that are being ignored.
const MAX_REMEMBERED: usize = 64;

/// A function that sees this machine's fingers before each tick does, and may [take](Finger::take)
/// some. It may change only transient data. The on-screen controls have one.
pub type TouchHandler = fn(&mut World, &mut [Finger]);

/// A finger on this machine's window during one tick, before it becomes a [`Touch`].
#[derive(Clone, Copy, Debug)]
pub struct Finger {
    /// The host's number for it.
    pub id: u64,
    /// Whether it has just begun or ended.
    pub phase: TouchPhase,
    /// Where it is, in logical pixels from the window's bottom left.
    pub point: Vec2,
    /// The window's size in logical pixels.
    pub window_size: Vec2,
    is_taken: bool,
}

impl Finger {
    /// Keeps a finger that has just begun from the game, until it is lifted.
    pub fn take(&mut self) {
        self.is_taken = true;
    }
}

#[derive(Debug, Default)]
pub(crate) struct Fingers {
    /// Those whose end no tick has seen, in the order in which they went down.
    tracked: Vec<TrackedFinger>,
    /// Fingers that are still down, but were past the limit or have been cancelled all at once. A
    /// move of one must not look like a new touch.
    ignored: VecDeque<u64>,
    /// Counts the times that a finger has gone down or up, to tell which came first.
    clock: u64,
    pub window_size: Vec2,
    /// The host's number for each `Touch::id` that is in use.
    ids: [Option<u64>; Touch::LIMIT],
    /// The id of the touch that acts as the mouse.
    pointer: Option<usize>,
}

#[derive(Debug)]
struct TrackedFinger {
    id: u64,
    /// Where it went down, until a tick has seen that.
    start: Option<Vec2>,
    point: Vec2,
    down_at: u64,
    end: Option<(u64, TouchPhase)>,
}

impl Fingers {
    pub fn is_any_down(&self) -> bool {
        self.tracked.iter().any(|finger| finger.end.is_none())
    }

    fn find_down(&self, id: u64) -> Option<usize> {
        (self.tracked.iter()).position(|finger| finger.id == id && finger.end.is_none())
    }

    pub fn is_down(&self, id: u64) -> bool {
        self.find_down(id).is_some()
    }

    pub fn touch(&mut self, id: u64, point: Vec2, window_size: Vec2) {
        if self.ignored.contains(&id) {
            return;
        }
        self.window_size = window_size;
        let down = self.tracked.iter().filter(|it| it.end.is_none()).count();
        if let Some(index) = self.find_down(id) {
            self.tracked[index].point = point;
        } else if down == Touch::LIMIT || self.tracked.len() == MAX_REMEMBERED {
            self.ignore(id);
        } else {
            self.clock += 1;
            self.tracked.push(TrackedFinger {
                id,
                start: Some(point),
                point,
                down_at: self.clock,
                end: None,
            });
        }
    }

    /// `phase` is `Ended` or `Cancelled`. A cancelled finger that no tick has seen leaves no trace.
    pub fn end(&mut self, id: u64, phase: TouchPhase) {
        self.ignored.retain(|&ignored| ignored != id);
        let Some(index) = self.find_down(id) else {
            return;
        };
        if phase == TouchPhase::Cancelled && self.tracked[index].start.is_some() {
            self.tracked.remove(index);
        } else {
            self.clock += 1;
            self.tracked[index].end = Some((self.clock, phase));
        }
    }

    pub fn cancel_all(&mut self) {
        let down = self.tracked.iter().filter(|finger| finger.end.is_none());
        for id in Vec::from_iter(down.map(|finger| finger.id)) {
            self.end(id, TouchPhase::Cancelled);
            self.ignore(id);
        }
    }

    /// Whether it is down, even if it is being ignored.
    pub fn is_known(&self, id: u64) -> bool {
        self.is_down(id) || self.ignored.contains(&id)
    }

    /// Forgets a finger that no tick has seen, and ignores it until it is lifted.
    pub fn withhold(&mut self, id: u64) {
        let place = (self.tracked.iter()).position(|it| it.id == id && it.start.is_some());
        if place.is_some_and(|place| self.tracked.remove(place).end.is_none()) {
            self.ignore(id);
        }
    }

    fn ignore(&mut self, id: u64) {
        if self.ignored.len() == MAX_REMEMBERED {
            self.ignored.pop_front();
        }
        self.ignored.push_back(id);
    }

    /// The fingers of the next tick. One that went down after another came up waits until a tick has
    /// seen that. So quick taps come one by one, and a tick's fingers were all down together.
    pub fn advance(&mut self) -> Vec<Finger> {
        let ends = self.tracked.iter().filter_map(|finger| finger.end);
        let first_end = ends.map(|end| end.0).min().unwrap_or(u64::MAX);
        let mut fingers = Vec::new();
        self.tracked.retain_mut(|finger| {
            if finger.down_at > first_end {
                return true;
            }
            let (phase, point) = match (finger.start.take(), finger.end) {
                (Some(start), _) => (TouchPhase::Began, start),
                (None, Some((_, phase))) => (phase, finger.point),
                (None, None) => (TouchPhase::Held, finger.point),
            };
            fingers.push(Finger {
                id: finger.id,
                phase,
                point,
                window_size: self.window_size,
                is_taken: false,
            });
            phase.is_down()
        });
        fingers
    }

    /// Numbers those of a tick's fingers that were not taken. Returns them, still in the window's
    /// coordinates, and the one that acts as the mouse.
    pub fn number(&mut self, fingers: &[Finger]) -> (Vec<Touch>, Option<Touch>) {
        let mut touches = Vec::new();
        for finger in fingers {
            let is_new = finger.phase == TouchPhase::Began && !finger.is_taken;
            let holder = (!is_new).then_some(finger.id);
            let Some(id) = self.ids.iter().position(|&it| it == holder) else {
                continue;
            };
            self.ids[id] = Some(finger.id);
            self.pointer = self.pointer.or(is_new.then_some(id));
            touches.push(Touch {
                id,
                phase: finger.phase,
                position: finger.point,
                screen_position: finger.point,
            });
        }
        let pointer = (touches.iter().copied()).find(|touch| Some(touch.id) == self.pointer);
        for touch in touches.iter().filter(|touch| !touch.phase.is_down()) {
            self.ids[touch.id] = None;
            self.pointer.take_if(|id| *id == touch.id);
        }
        (touches, pointer)
    }
}
