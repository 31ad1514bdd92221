//! What clicks and drags of the left button do in the scene, with no tile tool in hand.

use std::collections::BTreeSet;

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui};
use glam::Vec2;
use quadrille_ecs::{Entity, Result};
use quadrille_edit::{Edit, read_only_reason};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_runtime::Game;
use quadrille_tiles::TileMap;

use crate::camera::{SceneCamera, held_at};
use crate::handles::{self, Drag, Handle};
use crate::knobs::{Knob, Knobs};
use crate::outline::{self, Outlines};

/// Of a larger selection, only this many are outlined.
const MOST_OUTLINED: usize = 2000;

/// A drag in progress.
enum Gesture {
    /// The first is the entity that was grabbed.
    Handles(Vec<Drag>),
    Knob(Knob),
    /// Selects what is in a box from this point of the world.
    Box(Vec2),
}

#[derive(Default)]
pub struct Gestures {
    current: Option<Gesture>,
    outlines: Outlines,
}

fn adds_to_selection(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.shift || input.modifiers.command)
}

/// The selected entity, if it is the only one and can be changed.
fn only_selected(game: &Game, state: &EditorState) -> Option<Entity> {
    let entity = state
        .selected_entity()
        .filter(|&it| game.world().contains(it))?;
    let is_fixed = game.world().has::<TileMap>(entity)
        || state.is_locked(game.world(), entity)
        || read_only_reason(game).is_some();
    (!is_fixed && state.all_selected().nth(1).is_none()).then_some(entity)
}

impl Gestures {
    /// `grid` is the step to snap to.
    pub fn follow(
        &mut self,
        ui: &Ui,
        response: &Response,
        game: &mut Game,
        state: &mut EditorState,
        camera: &SceneCamera,
        grid: Option<f32>,
    ) {
        let Some(pointer) = held_at(response) else {
            self.current = None;
            return;
        };
        if response.clicked() || response.secondary_clicked() {
            click(ui, response, game, state, camera, pointer);
        }
        if response.drag_started_by(PointerButton::Primary) {
            let pressed = ui
                .input(|input| input.pointer.press_origin())
                .unwrap_or(pointer);
            state.editing.end_step();
            let grabbed = read_only_reason(game)
                .is_none()
                .then(|| self.grab(ui, game, state, camera, pressed));
            self.current = grabbed
                .flatten()
                .or(Some(Gesture::Box(camera.to_world(pressed))));
        }
        let precision = 10f32.powf((2.0 / camera.zoom).log10().floor()).min(1.0);
        let point = camera.to_world(pointer);
        let edits = match &mut self.current {
            Some(Gesture::Handles(drags)) => {
                let point = grid
                    .filter(|_| drags[0].handle == Handle::Body)
                    .map_or(point, |step| drags[0].on_grid(point, step));
                let edits = drags
                    .iter()
                    .map(|it| it.edits(game.world(), point, grid, precision));
                edits
                    .collect::<Result<Vec<Vec<Edit>>>>()
                    .map(|it| it.concat())
            }
            Some(Gesture::Knob(knob)) => {
                let point = grid.map_or(point, |step| (point / step).round() * step);
                Ok(Vec::from_iter(knob.moved_to(
                    game.world(),
                    point,
                    if grid.is_some() { 1e-3 } else { precision },
                )))
            }
            &mut Some(Gesture::Box(from)) => {
                let rect = Rect::from_two_pos(camera.to_screen(from), pointer);
                ui.painter_at(camera.area).rect(
                    rect,
                    0,
                    theme::BLUE.gamma_multiply(0.12),
                    (1.0, theme::BLUE),
                    StrokeKind::Inside,
                );
                if response.drag_stopped() {
                    let kept =
                        Vec::from_iter(state.all_selected().filter(|_| adds_to_selection(ui)));
                    state.select_entities(
                        kept.into_iter()
                            .chain(outline::within(game, state, camera, rect)),
                    );
                }
                return;
            }
            None => return,
        };
        state.apply_from(ui, game, edits);
    }

    /// Starts a drag of a handle, of the selection, or else of the frontmost entity there.
    fn grab(
        &mut self,
        ui: &Ui,
        game: &Game,
        state: &mut EditorState,
        camera: &SceneCamera,
        pressed: Pos2,
    ) -> Option<Gesture> {
        let (world, point) = (game.world(), camera.to_world(pressed));
        if ui.input(|input| input.modifiers.shift) {
            return None;
        }
        if let Some(entity) = only_selected(game, state) {
            if let Some(knob) = Knobs::of(world, entity, camera).under(camera, pressed) {
                return Some(Gesture::Knob(knob));
            }
            if let Some(outline) = self.outlines.of(game, entity, state.revision)
                && let Some(handle) = handles::handle_under(&outline, camera, pressed)
            {
                return Some(Gesture::Handles(vec![Drag::begin(
                    world, entity, outline, handle, point,
                )]));
            }
        }
        let mut hits = outline::pick(game, state, camera, pressed);
        hits.retain(|&it| !world.has::<TileMap>(it));
        let selected = BTreeSet::from_iter(state.all_selected());
        let grabbed = hits
            .iter()
            .find(|it| selected.contains(it))
            .or(hits.first())
            .copied()?;
        if !selected.contains(&grabbed) {
            // A box can start on a backdrop, which is moved only once it is selected.
            let outline = self.outlines.of(game, grabbed, state.revision)?;
            (outline.screen_size(camera) < camera.area.size().length() / 2.0)
                .then(|| state.select_entities([grabbed]))?;
        }
        let mut tops = state.selected_tops(world);
        tops.sort_by_key(|&it| it != grabbed);
        let outlines = self
            .outlines
            .of_all(game, &tops, state.revision)
            .into_iter();
        let drags = Vec::from_iter(
            outlines.map(|(it, outline)| Drag::begin(world, it, outline, Handle::Body, point)),
        );
        (!drags.is_empty()).then_some(Gesture::Handles(drags))
    }

    pub fn paint_selection(
        &mut self,
        ui: &Ui,
        response: &Response,
        game: &Game,
        state: &EditorState,
        camera: &SceneCamera,
    ) {
        let (painter, selected) = (
            ui.painter_at(camera.area),
            Vec::from_iter(state.all_selected().take(MOST_OUTLINED)),
        );
        let outlines = self.outlines.of_all(game, &selected, state.revision);
        for (_, outline) in &outlines {
            outline.paint(
                &painter,
                camera,
                Stroke::new(3.5, theme::SUNKEN.gamma_multiply(0.6)),
            );
            outline.paint(&painter, camera, Stroke::new(1.5, theme::AMBER));
        }
        let Some((entity, (_, outline))) = only_selected(game, state).zip(outlines.first()) else {
            return;
        };
        let knobs = Knobs::of(game.world(), entity, camera);
        handles::paint(&painter, outline, camera);
        knobs.paint(&painter, camera);
        let cursor = match (&self.current, response.hover_pos()) {
            (Some(Gesture::Handles(drags)), _) => Some(drags[0].handle.cursor()),
            (None, Some(at)) if knobs.under(camera, at).is_some() => Some(CursorIcon::Crosshair),
            (None, Some(at)) => handles::handle_under(outline, camera, at).map(Handle::cursor),
            _ => None,
        };
        cursor.inspect(|&it| ui.set_cursor_icon(it));
    }
}

fn click(
    ui: &Ui,
    response: &Response,
    game: &mut Game,
    state: &mut EditorState,
    camera: &SceneCamera,
    pointer: Pos2,
) {
    let knob = only_selected(game, state)
        .and_then(|it| Knobs::of(game.world(), it, camera).under(camera, pointer));
    if let Some(knob) = knob {
        let removal = knob
            .removal(game.world())
            .filter(|_| response.double_clicked());
        return state.apply_from(ui, game, Ok(Vec::from_iter(removal)));
    }
    let hits = outline::pick(game, state, camera, pointer);
    match hits.iter().position(|&hit| state.is_selected(hit)) {
        Some(_) if response.secondary_clicked() => {}
        _ if adds_to_selection(ui) => hits
            .iter()
            .take(1)
            .for_each(|&it| state.toggle_selected(it)),
        // Clicking again reaches what is behind.
        Some(at) if state.all_selected().nth(1).is_none() => {
            state.select_entities([hits[(at + 1) % hits.len()]])
        }
        None if response.secondary_clicked() && hits.is_empty() => {}
        _ => state.select_entities(hits.first().copied()),
    }
}
