//! Follows which finger holds which touch control, and presses the controls' actions.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_input::{Action, Controls, Finger, TouchPhase};

use super::controls::{DIRECTIONS, TouchControls, TouchKind};
use super::placing::{PlacedControl, place};
use crate::shared::UiShared;
use quadrille_widgets::widgets::has_modal;

/// How far from its centre a control is touched, in radii. A player does not look at their thumbs.
const REACH: f32 = 1.5;
/// How far a stick's knob moves, in radii.
pub(super) const TRAVEL: f32 = 0.55;
/// The parts of that travel at which an action starts to rise, and is fully down. They apply to each
/// axis apart, so that a thumb that is a little off the line still goes straight.
const DEAD_ZONE: f32 = 0.2;
const FULL_AT: f32 = 0.9;

#[resource(name = "quadrille:touch_grips", transient)]
#[derive(Default)]
pub(super) struct Grips {
    held: Vec<Grip>,
    /// The actions that the last tick was given, each with its value.
    pushed: Vec<(Action, f32)>,
}

/// A finger on a control.
struct Grip {
    finger: u64,
    /// The control's place in the game's list.
    control: usize,
    /// Where the finger is from the control's centre, as a part of a knob's travel: at most 1 long.
    tilt: Vec2,
}

impl Grips {
    /// The tilt of the finger that holds this control, if one does.
    pub fn tilt(&self, control: usize) -> Option<Vec2> {
        let grip = self.held.iter().find(|grip| grip.control == control);
        grip.map(|grip| grip.tilt)
    }

    fn follow(&mut self, fingers: &mut [Finger], placed: &[PlacedControl]) {
        let before = std::mem::take(&mut self.held);
        for finger in fingers.iter_mut().filter(|finger| finger.phase.is_down()) {
            let point = finger.point;
            let control = if finger.phase == TouchPhase::Began {
                nearest(placed.iter(), point).inspect(|_| finger.take())
            } else {
                let grip = before.iter().find(|grip| grip.finger == finger.id);
                let held = grip.and_then(|grip| placed.iter().find(|it| it.index == grip.control));
                // A thumb can roll from one button to the next. Otherwise it keeps what it has.
                let is_button =
                    |it: &&PlacedControl| matches!(it.control.kind, TouchKind::Button(..));
                let buttons = placed.iter().filter(is_button);
                (held.filter(is_button).and_then(|_| nearest(buttons, point))).or(held)
            };
            self.held.extend(control.map(|control| Grip {
                finger: finger.id,
                control: control.index,
                tilt: (control.relative(point) / TRAVEL).clamp_length_max(1.0),
            }));
        }
    }

    /// The actions that are held, each once, with the value of the control that is furthest down.
    fn actions(&self, placed: &[PlacedControl]) -> Vec<(Action, f32)> {
        let mut actions = Vec::<(Action, f32)>::new();
        let mut add = |action, value: f32| match actions.iter_mut().find(|it| it.0 == action) {
            Some((_, most)) => *most = most.max(value),
            None => actions.push((action, value)),
        };
        for placed in placed {
            match (self.tilt(placed.index), &placed.control.kind) {
                (None, _) => {}
                (Some(_), TouchKind::Button(action, _)) => add(*action, 1.0),
                (Some(tilt), TouchKind::Stick(by_direction)) => {
                    for (action, value) in by_direction.iter().zip(values(tilt)) {
                        action.inspect(|&action| add(action, value));
                    }
                }
            }
        }
        actions.retain(|it| it.1 > 0.0);
        actions
    }
}

/// How far a stick with this tilt is pushed in each of [`DIRECTIONS`], from 0 to 1.
pub(super) fn values(tilt: Vec2) -> [f32; 4] {
    let past_dead_zone = (tilt.abs() - DEAD_ZONE) / (FULL_AT - DEAD_ZONE);
    let pushed = (past_dead_zone.max(Vec2::ZERO) * tilt.signum()).clamp_length_max(1.0);
    DIRECTIONS.map(|direction| pushed.dot(direction).max(0.0))
}

fn nearest<'a, 'c>(
    controls: impl Iterator<Item = &'a PlacedControl<'c>>,
    point: Vec2,
) -> Option<&'a PlacedControl<'c>> {
    let distances = controls.map(|control| (control, control.relative(point).length()));
    let in_reach = distances.filter(|it| it.1 <= REACH);
    in_reach.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
}

/// Takes the fingers that go down on a control, and sets the actions for the coming tick.
pub(super) fn follow_fingers(world: &mut World, fingers: &mut [Finger]) {
    let mut grips = std::mem::take(world.resource_or_default::<Grips>());
    let insets = world.resource_or_default::<Controls>().safe_area_insets();
    let placed = match (fingers.first(), world.find_resource::<TouchControls>()) {
        (Some(finger), Some(controls)) if !is_menu_shown(world) => {
            place(controls, finger.window_size, insets)
        }
        _ => Vec::new(),
    };
    grips.follow(fingers, &placed);
    let actions = grips.actions(&placed);
    let controls = world.resource_or_default::<Controls>();
    for &(action, _) in &grips.pushed {
        if actions.iter().all(|it| it.0 != action) {
            controls.release(action);
        }
    }
    for &(action, value) in &actions {
        controls.push_action(action, value);
    }
    grips.pushed = actions;
    *world.resource_or_default() = grips;
}

/// A menu then has the fingers, and the controls are put away.
fn is_menu_shown(world: &World) -> bool {
    has_modal(world)
        || world
            .find_resource::<UiShared>()
            .is_some_and(|it| it.has_local_modal)
}
