//! Works the local world's widgets, by each thing that a device reports, before any tick has seen it.

use glam::{Vec2, vec2};
use quadrille_assets::Assets;
use quadrille_draw::{LocalScreen, Text, TextMeasure};
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::Value;
use quadrille_input::{Bindings, Controls, Key, PlayerInput, Typed};
use quadrille_local::Simulation;
use quadrille_runtime::Time;
use quadrille_window::Clipboard;

use super::applying::{apply, follow_up};
use super::editing::{FieldEditing, shown_text};
use super::focus::Focus;
use super::hand::{Hand, Turn, UiChange};
use super::keyboard;
use super::sending::Deed;
use crate::events::Edited;
use crate::shared::{UiScale, UiShared};
use quadrille_widgets::layout::{PlacedWidget, UiArrangement, UiMachine, UiSurroundings};
use quadrille_widgets::style::{Look, Theme};
use quadrille_widgets::widgets::{TextField, WidgetKind, Widgets};

/// Held keys are counted in steps of this many a second.
const REPEAT_RATE: f64 = 1000.0;
/// The keys that leave a text field.
const LEAVING: [Key; 4] = [Key::Up, Key::Down, Key::Tab, Key::Escape];
const EDITING: [Key; 6] = [
    Key::Left,
    Key::Right,
    Key::Home,
    Key::End,
    Key::Backspace,
    Key::Delete,
];

#[resource(name = "quadrille:local_ui", transient)]
#[derive(Default)]
pub struct LocalUi {
    pub(crate) arrangement: UiArrangement,
    /// One for each player at this machine.
    pub(crate) hands: Vec<Hand>,
    pub(crate) editing: Option<FieldEditing>,
    /// Where each widget that tracks an entity was last seen.
    pub anchors: Map<Entity, Vec2>,
    /// When a player last worked each widget, by the local clock.
    pub touched: Map<Entity, f64>,
    /// When a player last did anything, by that clock.
    pub last_input: f64,
    /// Whether the last press did something other than type, so that its letter must not follow it into a field.
    skips_text: bool,
}

/// One thing that a player did.
struct Doing<'a> {
    player: usize,
    input: &'a PlayerInput,
    is_touch: bool,
    /// The time that has passed, for a held key.
    ticks: u32,
}

/// How much of an input the widgets had a use for.
#[derive(PartialEq)]
enum Use {
    Nothing,
    /// A menu is open, so the game should not see it.
    Blocked,
    All,
}

fn with_ui<T>(
    world: &mut World,
    run: impl FnOnce(&mut LocalUi, &mut World) -> Result<T>,
) -> Result<T> {
    let mut ui = world.remove_resource().unwrap_or_default();
    let outcome = run(&mut ui, world);
    world.insert_resource(ui);
    outcome
}

fn theme_of(world: &World) -> Result<Theme> {
    Ok(world
        .resource::<Simulation>()?
        .find_resource()
        .copied()
        .unwrap_or_default())
}

/// Brings the local world's layout up to date.
pub(crate) fn arrange(world: &mut World) -> Result {
    with_ui(world, |ui, world| ui.arrange(world))
}

/// Offers the widgets all that the devices have reported.
pub(crate) fn take_steps(world: &mut World) -> Result {
    if !world.resource::<Controls>()?.has_steps() {
        return Ok(());
    }
    with_ui(world, |ui, world| {
        // Even with no widget they are read now, or a menu that a tick opens would get the key that opened it.
        loop {
            ui.arrange(world)?;
            let is_split = ui.arrangement.placed.iter().any(|it| it.player.is_some());
            world.resource_mut::<Controls>()?.split_keyboard(is_split);
            let mut bindings = world.resource::<Bindings>()?.clone();
            let step = world.resource_mut::<Controls>()?.next_step(&mut bindings);
            *world.resource_mut()? = bindings;
            let Some(step) = step else {
                return Ok(());
            };
            let doing = Doing {
                player: step.player,
                input: &step.input,
                is_touch: step.is_touch,
                ticks: 0,
            };
            let used = match ui.type_in(world, &doing, step.typed.as_ref())? {
                true => Use::All,
                false => ui.play(world, doing)?,
            };
            match used {
                Use::All => world.resource_mut::<Controls>()?.keep_step(),
                Use::Blocked => _ = world.resource_mut::<Controls>()?.keep_step_from_ticks(),
                Use::Nothing => {}
            }
        }
    })
}

/// Once a frame: repeats held directions, and finishes a paste.
pub(crate) fn repeat_keys(world: &mut World) -> Result {
    let (delta, now) = world
        .resource::<Time>()
        .map(|it| (it.rate().recip(), it.elapsed()))?;
    with_ui(world, |ui, world| {
        ui.touched.retain(|_, then| now - *then < 0.5);
        for player in 0..ui.hands.len() {
            if ui.hands[player].held.is_some() {
                let input = world
                    .resource::<Controls>()?
                    .held_at_step(player, world.resource()?);
                ui.arrange(world)?;
                ui.play(
                    world,
                    Doing {
                        player,
                        input: &input,
                        is_touch: false,
                        ticks: (delta * REPEAT_RATE).round() as u32,
                    },
                )?;
            }
        }
        if !world.query_ref::<&TextField, ()>().is_empty() {
            ui.arrange(world)?;
        }
        ui.follow_focus(world)?;
        let pasted = world.find_resource().and_then(Clipboard::pasted);
        if let Some(editing) = &mut ui.editing {
            editing.rest += delta as f32;
            if let Some(text) = pasted.filter(|_| std::mem::take(&mut editing.awaits_paste)) {
                ui.edit(world, |editing, field, _| {
                    editing.insert(field, &text.unwrap_or_default())
                });
            }
        }
        ui.place_caret(world)
    })
}

impl LocalUi {
    fn arrange(&mut self, world: &World) -> Result {
        let screen = world.resource::<LocalScreen>()?.0;
        let [left, top, right, bottom] = world.resource::<Controls>()?.safe_area_insets();
        let window = screen.window / screen.display_scale;
        let insets = [
            screen.to_screen(vec2(left, bottom)),
            screen.size - screen.to_screen(window - vec2(right, top)),
        ];
        let machine = UiMachine {
            measure: world.resource()?,
            styles: &world.resource::<UiShared>()?.styles,
            assets: world.resource::<Assets>()?,
            scale: world.resource::<UiScale>()?.factor(),
            insets: insets.map(|it| it.max(Vec2::ZERO).round()),
            anchors: &self.anchors,
        };
        let around = UiSurroundings {
            view: screen.size,
            theme: theme_of(world)?,
            machine: Some(machine),
        };
        self.arrangement.update(&Widgets::of(world), &around);
        self.hands
            .resize_with(world.resource::<Bindings>()?.players(), Hand::default);
        Ok(())
    }

    fn play(
        &mut self,
        world: &mut World,
        Doing {
            player,
            input,
            is_touch,
            ticks,
        }: Doing,
    ) -> Result<Use> {
        let (screen, widgets) = (world.resource::<LocalScreen>()?.0, Widgets::of(world));
        let Some(hand) = self.hands.get_mut(player) else {
            return Ok(Use::Nothing);
        };
        let bindings = world.resource::<Bindings>()?;
        let presses_action = |action: &str| {
            bindings
                .keys(player, action)
                .iter()
                .any(|&key| input.pressed(key))
        };
        let mut turn = Turn {
            focus: Focus::of(&self.arrangement.placed, &widgets, player, &hand.focus),
            hand,
            widgets: &widgets,
            input,
            presses_action: &presses_action,
            pointer: input.screen_pointer().map(|it| screen.to_screen(it)),
            view: screen.size,
            is_local: true,
            is_touch,
            ticks: (ticks, REPEAT_RATE),
            changes: Vec::new(),
            is_used: false,
            has_acted: false,
        };
        turn.play();
        let used = match (turn.is_used, turn.focus.scope) {
            (true, _) => Use::All,
            (false, Some(_)) => Use::Blocked,
            (false, None) => Use::Nothing,
        };
        self.last_input = world.resource::<Time>()?.elapsed();
        self.skips_text = used == Use::All && input.presses().any(|key| !key.is_mouse_button());
        for change in turn.changes {
            self.apply(world, player, change)?;
        }
        Ok(used)
    }

    fn apply(&mut self, world: &mut World, player: usize, change: UiChange) -> Result {
        match change {
            UiChange::Keyboard(field) => return keyboard::open(world, field),
            UiChange::Point(x, extends) => return self.point(world, x, extends),
            UiChange::Activate(widget)
            | UiChange::Adjust(widget, _)
            | UiChange::Choose(widget, _) => {
                self.touched
                    .insert(widget, world.resource::<Time>()?.elapsed());
                if let Some((field, is_submitted)) = keyboard::press(world, widget) {
                    tell_of_edit(world, field, player, is_submitted);
                }
            }
            _ => {}
        }
        apply(world, player, change);
        Ok(())
    }

    /// Gives the keyboard to the text field that has the focus, unless its player is at a gamepad or has no keyboard.
    fn follow_focus(&mut self, world: &mut World) -> Result {
        let (controls, widgets) = (world.resource::<Controls>()?, Widgets::of(world));
        let has_keyboard = |player| {
            !controls.is_using_gamepad(player)
                && (cfg!(target_family = "wasm") || !controls.is_using_touch())
        };
        let focused = self
            .hands
            .iter()
            .enumerate()
            .filter(|it| has_keyboard(it.0))
            .find_map(|(player, hand)| {
                let entity = Focus::of(&self.arrangement.placed, &widgets, player, &hand.focus)
                    .current?
                    .entity;
                Some((entity, player, world.get::<TextField>(entity)?))
            });
        if self.editing.as_ref().map(|it| it.field) != focused.map(|it| it.0) {
            let next = focused
                .map(|(entity, player, field)| FieldEditing::new(entity, player, &field.value));
            if let Some(left) = std::mem::replace(&mut self.editing, next).filter(|it| it.is_unsent)
            {
                self.touched
                    .insert(left.field, world.resource::<Time>()?.elapsed());
                send_value(world, left.field, left.player);
            }
        }
        Ok(())
    }

    fn edit(
        &mut self,
        world: &mut World,
        change: impl FnOnce(&mut FieldEditing, &mut TextField, Option<&mut Clipboard>),
    ) {
        let before = self
            .editing
            .as_ref()
            .and_then(|it| world.get::<TextField>(it.field))
            .cloned();
        let Some((editing, before)) = self.editing.as_mut().zip(before) else {
            return;
        };
        let mut field = before.clone();
        change(editing, &mut field, world.resource_mut().ok());
        if field != before && world.insert(editing.field, field).is_ok() {
            editing.is_unsent = true;
            tell_of_edit(world, editing.field, editing.player, false);
        }
    }

    /// Returns whether the input was for a text field.
    fn type_in(&mut self, world: &mut World, doing: &Doing, typed: Option<&Typed>) -> Result<bool> {
        self.follow_focus(world)?;
        let (input, skips_text) = (doing.input, std::mem::take(&mut self.skips_text));
        let pressed = input
            .presses()
            .find(|key| !key.is_gamepad() && !key.is_mouse_button());
        let Some(FieldEditing { field, player, .. }) = self.editing else {
            return Ok(typed.is_some());
        };
        let is_composing = self
            .editing
            .as_ref()
            .is_some_and(FieldEditing::is_composing);
        let is_in_scope = self
            .arrangement
            .find(field)
            .is_some_and(|it| it.scope.is_some());
        match (typed, pressed) {
            (Some(Typed::Text(_)), _) if skips_text => {}
            (Some(typed), _) => self.edit(world, |editing, field, clipboard| {
                editing.type_in(field, typed, input, clipboard)
            }),
            (None, None) => return Ok(false),
            (None, Some(_)) if is_composing => {}
            (None, Some(key)) if LEAVING.contains(&key) && is_in_scope => return Ok(false),
            (None, Some(key @ (Key::Enter | Key::NumpadEnter | Key::Escape))) => {
                if key != Key::Escape {
                    self.editing.iter_mut().for_each(|it| it.is_unsent = false);
                    tell_of_edit(world, field, player, true);
                }
                self.hands[player]
                    .focus
                    .retain(|&it| is_in_scope || it != field);
            }
            (None, Some(key)) if EDITING.contains(&key) => {
                self.edit(world, |editing, field, _| editing.press(field, key, input))
            }
            (None, Some(_)) => {}
        }
        Ok(true)
    }

    /// The field that is being typed into, with its place and a text in its font.
    fn edited<'a>(&self, world: &'a World) -> Result<Option<(&'a TextField, PlacedWidget, Text)>> {
        let Some((entity, placed)) = self
            .editing
            .as_ref()
            .and_then(|it| Some((it.field, *self.arrangement.find(it.field)?)))
        else {
            return Ok(None);
        };
        let (kind, widgets) = (WidgetKind::TextField, Widgets::of(world));
        let rules = world
            .resource::<UiShared>()?
            .styles
            .rules_for(kind.style_name(), widgets.extras(entity).style);
        let style = Text::default()
            .with_size(placed.unit)
            .with_font(Look::of(kind, &theme_of(world)?, None, rules).font);
        Ok(world.get(entity).map(|field| (field, placed, style)))
    }

    fn point(&mut self, world: &mut World, x: f32, extends: bool) -> Result {
        self.follow_focus(world)?;
        if let Some(((field, placed, style), editing)) =
            self.edited(world)?.zip(self.editing.as_mut())
        {
            let x = (x - placed.inside().corner.x) / placed.zoom + editing.shift;
            editing.point(field, x, extends, style, world.resource()?);
        }
        Ok(())
    }

    /// Keeps the caret in view, and tells the host where it is.
    fn place_caret(&mut self, world: &mut World) -> Result {
        let mut caret = None;
        if let Some(((field, placed, mut text), editing)) =
            self.edited(world)?.zip(self.editing.as_mut())
        {
            let (shown, measure, inside) = (
                shown_text(field, Some(editing)),
                world.resource::<TextMeasure>()?,
                placed.inside(),
            );
            text.string.clone_from(&shown.string);
            let (x, room) = (
                shown.x_of(shown.caret, &measure.clusters(&text)),
                inside.size.x / placed.zoom,
            );
            let spare = measure.size(&text, None).map_or(0.0, |it| it.x) - room;
            editing.shift = match spare < 0.0 {
                // Short text lies at the side where its lines start.
                true => spare * f32::from(placed.is_mirrored),
                false => editing.shift.min(spare).min(x).max(x - room).max(0.0),
            };
            let screen = world.resource::<LocalScreen>()?.0;
            let top_left = (inside.corner + vec2((x - editing.shift) * placed.zoom, inside.size.y))
                * screen.scale
                + screen.low;
            let size = vec2(1.0, inside.size.y * screen.scale);
            caret = Some(
                [top_left.with_y(screen.window.y - top_left.y), size]
                    .map(|it| (it / screen.display_scale).round()),
            );
        }
        world.resource_mut::<Controls>()?.set_caret(caret);
        Ok(())
    }
}

fn tell_of_edit(world: &mut World, field: Entity, player: usize, is_submitted: bool) {
    world.send(Edited {
        field,
        is_submitted,
        player,
    });
    if is_submitted {
        send_value(world, field, player);
    }
}

fn send_value(world: &mut World, field: Entity, player: usize) {
    if let Some(value) = world.get::<TextField>(field).map(|it| it.value.clone()) {
        follow_up(
            world,
            Deed {
                widget: field,
                player,
                value: Value::String(value.into()),
                dragged: None,
            },
        );
    }
}
