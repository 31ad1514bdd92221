//! Carries out sequences.

use quadrille_animation::Animation;
use quadrille_audio::PlaySound;
use quadrille_ecs::prelude::*;
use quadrille_input::checked_event;
use quadrille_language::{KeyUse, check_keys};
use quadrille_runtime::{Game, Time};
use quadrille_space::Position;
use quadrille_ui::{Sends, report_widget_problem};

use crate::conversation::Conversation;
use crate::sequence::{MoveStep, PlayStep, Sequence, SequenceEnded, SequenceStep, StepProgress};
use crate::speech::Speech;

/// Ticks do not add up to a whole second exactly.
const SLACK: f64 = 1e-5;

pub(crate) fn is_any(sequences: Query<&Sequence>) -> bool {
    !sequences.is_empty()
}

pub(crate) fn run(world: &mut World) -> Result {
    let delta = f64::from(world.resource::<Time>()?.delta());
    let mut holders = Vec::from_iter(world.query_filtered::<Entity, With<Sequence>>());
    holders.sort_by_key(|&it| world.spawn_number(it));
    for entity in holders.into_iter().filter(|_| delta > 0.0) {
        let Some(mut sequence) = world.get_mut::<Sequence>(entity).map(std::mem::take) else {
            continue;
        };
        sequence.progress.ticks = sequence.progress.ticks.saturating_add(1);
        let is_over = Stage { world, entity }
            .in_turn(&sequence.steps, &mut sequence.progress, delta)
            .is_some();
        if is_over && !sequence.repeat {
            world.remove::<Sequence>(entity);
            world.send(SequenceEnded { entity });
            continue;
        }
        if is_over {
            sequence.progress = StepProgress::default();
        }
        world.insert(entity, sequence)?;
    }
    Ok(())
}

/// Each method takes the seconds that the tick has left, and once its step is over returns those that are still left.
struct Stage<'a> {
    world: &'a mut World,
    entity: Entity,
}

impl Stage<'_> {
    fn in_turn(
        &mut self,
        steps: &[SequenceStep],
        progress: &mut StepProgress,
        mut left: f64,
    ) -> Option<f64> {
        while let Some(step) = steps.get(progress.index) {
            progress.inner.resize_with(1, StepProgress::default);
            left = self.step(step, &mut progress.inner[0], left)?;
            progress.inner.clear();
            progress.index += 1;
        }
        Some(left)
    }

    fn together(
        &mut self,
        steps: &[SequenceStep],
        progress: &mut StepProgress,
        left: f64,
    ) -> Option<f64> {
        progress
            .inner
            .resize_with(steps.len(), StepProgress::default);
        let mut least = Some(left);
        for (step, own) in steps
            .iter()
            .zip(&mut progress.inner)
            .filter(|it| !it.1.is_done)
        {
            let rest = self.step(step, own, left);
            own.is_done = rest.is_some();
            least = least.zip(rest).map(|(a, b)| quadrille_math::min(a, b));
        }
        least
    }

    fn step(&mut self, step: &SequenceStep, progress: &mut StepProgress, left: f64) -> Option<f64> {
        let (is_new, entity) = (progress.ticks == 0, self.entity);
        progress.ticks = progress.ticks.saturating_add(1);
        progress.elapsed += left;
        let after = |seconds: f32| {
            let over = progress.elapsed - f64::from(quadrille_math::max(seconds, 0.0));
            (over >= -SLACK || over.is_nan())
                .then(|| quadrille_math::clamp(if over.is_nan() { left } else { over }, 0.0, left))
        };
        match step {
            SequenceStep::Wait(seconds) => after(*seconds),
            SequenceStep::Move(own) => {
                let rest = after(own.seconds);
                if self.move_along(own, progress, rest.is_some()) {
                    rest
                } else {
                    Some(left)
                }
            }
            SequenceStep::Say(own) => {
                let (who, speech) = (
                    own.who.unwrap_or(entity),
                    Speech {
                        seconds: own.seconds,
                        ..Speech::new(own.text.clone())
                    },
                );
                let rest = after(speech.duration());
                let is_there = if is_new {
                    self.world.insert(who, speech).is_ok()
                } else {
                    self.world.contains(who)
                };
                if is_there { rest } else { Some(left) }
            }
            SequenceStep::Play(own) => {
                self.play(own);
                Some(left)
            }
            SequenceStep::Send(sends) => {
                let sent =
                    checked(sends).and_then(|(name, value)| self.world.send_named(name, &value));
                sent.unwrap_or_else(|cause| {
                    report_widget_problem(self.world, entity, "sequence", cause)
                });
                Some(left)
            }
            SequenceStep::Talk(conversation) if is_new => self
                .world
                .insert(entity, (**conversation).clone())
                .err()
                .map(|_| left),
            SequenceStep::Talk(_) => (!self.world.has::<Conversation>(entity)).then_some(left),
            SequenceStep::Together(steps) => self.together(steps, progress, left),
            SequenceStep::InTurn(steps) => self.in_turn(steps, progress, left),
        }
    }

    /// Returns whether there is anything to move.
    fn move_along(&mut self, step: &MoveStep, progress: &mut StepProgress, is_over: bool) -> bool {
        let Some(position) = self
            .world
            .get_mut::<Position>(step.who.unwrap_or(self.entity))
        else {
            return false;
        };
        let from = *progress.from.get_or_insert(position.0);
        let goal = step.to.unwrap_or(from) + step.by;
        position.0 = match is_over {
            true => goal,
            false => from + (goal - from) * step.ease.at(progress.elapsed as f32 / step.seconds),
        };
        true
    }

    fn play(&mut self, step: &PlayStep) {
        if !step.clip.is_empty() {
            _ = self
                .world
                .insert(step.who.unwrap_or(self.entity), Animation::new(&*step.clip));
        }
        if !step.sound.is_empty() {
            self.world.send(PlaySound::new(step.sound));
        }
    }
}

fn checked(sends: &Sends) -> Result<(&str, quadrille_ecs::value::Value)> {
    let (name, value) = sends.parts()?;
    Ok((name, checked_event(name, value)?))
}

/// Finds the events that do not fit their types, and the keys that no language has.
pub(crate) fn check(game: &mut Game) -> Result {
    let (mut faults, mut uses) = (Vec::new(), Vec::new());
    for (entity, sequence) in game.world().query_ref::<(Entity, &Sequence), ()>() {
        sequence.visit(&mut |step| match step {
            SequenceStep::Send(sends) => {
                faults.extend(checked(sends).err().map(|cause| (entity, cause)))
            }
            SequenceStep::Say(own) if !own.text.key.is_empty() && own.text.text.is_empty() => {
                let place = format!("`sequence` on `{}`", game.world().tree().path(entity));
                uses.push(KeyUse {
                    key: own.text.key.clone(),
                    font: Default::default(),
                    place,
                });
            }
            _ => {}
        });
    }
    faults.into_iter().for_each(|(entity, cause)| {
        report_widget_problem(game.transients_mut(), entity, "sequence", cause)
    });
    check_keys(game, &uses)
}
