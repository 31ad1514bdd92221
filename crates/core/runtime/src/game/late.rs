//! The engine's systems that run after the game's own, in an order that does not depend on which
//! subsystem was installed first.

use quadrille_ecs::{Error, IntoSystems, Result, Schedule};

use super::Game;

/// The places after the game's own systems, in order. All but the last two are in `Tick`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LateStage {
    Steering,
    Motion,
    Physics,
    Animation,
    Cameras,
    Frame,
    Draw,
}

pub(super) type LateSystems = (LateStage, Box<dyn FnOnce(&mut Schedule) -> Result + Send>);

impl Game {
    /// Adds a subsystem's systems, to run after all of the game's own.
    #[doc(hidden)]
    pub fn add_late_systems<M>(
        &mut self,
        place: LateStage,
        systems: impl IntoSystems<M> + Send + 'static,
    ) -> Result {
        if self.defaults.is_some() {
            return Err(Error::new(
                "a subsystem was added to a game that has started already",
            ));
        }
        self.late
            .push((place, Box::new(|schedule| schedule.add(systems))));
        Ok(())
    }

    pub(super) fn complete_schedules(&mut self) -> Result {
        self.late.sort_by_key(|late| late.0);
        for (place, add) in self.late.drain(..) {
            add(match place {
                LateStage::Frame => &mut self.frame,
                LateStage::Draw => &mut self.draw,
                _ => &mut self.tick,
            })?;
        }
        Ok(())
    }
}
