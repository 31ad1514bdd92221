//! The part of the window that shows the world: as a scene to arrange, or as the game shows it.
//! The editor paints only over it, and its host draws the world underneath.

mod camera;
mod handles;
mod outline;

use egui::{
    Align, DragValue, Id, Layout, Panel, PointerButton, Rect, Response, Role, Sense, Stroke, Ui,
    WidgetInfo,
};
use glam::Vec2;
use quadrille_draw::{GameDrawing, Viewpoint};
use quadrille_ecs::Entity;
use quadrille_edit::read_only_reason;
use quadrille_runtime::Game;
use quadrille_space::Size;

use crate::entities::DraggedPrefab;
use crate::state::{EditorState, Request, Selection};
use crate::{entities, theme};
use camera::SceneCamera;
use handles::{Drag, Handle};
use outline::EntityOutline;

/// In a larger world, what the selected entity draws is measured only as it is selected.
const MAX_ENTITIES_TO_REMEASURE: usize = 5000;

/// How the host is to draw the game.
#[derive(Clone, Copy, Debug)]
pub struct PictureLayout {
    /// The part of the window to fill, in egui's points.
    pub area: Rect,
    /// The size to draw at, in logical pixels.
    pub view: Vec2,
    /// The editor's camera, or `None` for the game's own.
    pub viewpoint: Option<Viewpoint>,
}

impl PictureLayout {
    /// Where a point of the world is in the window, in the scene.
    pub fn to_window(&self, point: Vec2) -> Option<egui::Pos2> {
        let Viewpoint { center, zoom } = self.viewpoint?;
        Some(
            SceneCamera {
                area: self.area,
                center,
                zoom,
            }
            .to_screen(point),
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Scene,
    Game,
}

pub struct Viewport {
    pub picture: Option<PictureLayout>,
    pub game_size: Option<Vec2>,
    mode: Mode,
    /// `None` to start from the game's camera.
    camera: Option<SceneCamera>,
    snaps: bool,
    grid: f32,
    drag: Option<Drag>,
    /// The cached corners of what an entity with no `Size` draws.
    measured: Option<Measured>,
}

struct Measured {
    entity: Entity,
    moment: (u64, u64),
    corners: Option<(Vec2, Vec2)>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            picture: None,
            game_size: None,
            mode: Mode::Scene,
            camera: None,
            snaps: false,
            grid: 16.0,
            drag: None,
            measured: None,
        }
    }
}

impl Viewport {
    /// Starts from what the game shows.
    pub fn begin(&mut self) {
        (self.camera, self.drag, self.picture) = (None, None, None);
    }

    pub fn shows_game(&self) -> bool {
        self.mode == Mode::Game
    }

    /// The middle of the Scene view, snapped to the grid or to whole units.
    pub fn middle(&self) -> Vec2 {
        self.snap(self.camera.map_or(Vec2::ZERO, |camera| camera.center))
    }

    fn snap(&self, point: Vec2) -> Vec2 {
        let step = if self.snaps { self.grid } else { 1.0 };
        (point / step).round() * step + 0.0
    }

    pub fn look_at(&mut self, game: &mut Game, entity: Entity) {
        self.mode = Mode::Scene;
        if let Some((outline, camera)) = self.outline(game, entity, 0).zip(self.camera) {
            let across = outline.point(Vec2::ZERO).distance(outline.point(Vec2::ONE));
            let fitted = SceneCamera::fitting(
                camera.area,
                outline.point(Vec2::splat(0.5)),
                Vec2::splat(across * 1.2),
            );
            let zoom = if outline.is_point() {
                camera.zoom
            } else {
                camera.zoom.clamp(fitted.zoom / 8.0, fitted.zoom)
            };
            self.camera = Some(SceneCamera { zoom, ..fitted });
        }
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
        let bar = Panel::top("viewport")
            .resizable(false)
            .frame(theme::panel(theme::PANEL));
        bar.show(ui, |ui| ui.horizontal(|ui| self.bar(ui)));
        let area = ui.available_rect_before_wrap();
        let game_size = self.game_size.unwrap_or(game.window_size());
        self.picture = None;
        if area.width() < 1.0 || area.height() < 1.0 {
            return;
        }
        let mut camera = self.camera.unwrap_or_else(|| {
            let Viewpoint { center, zoom } = game.main_viewpoint(game_size);
            SceneCamera::fitting(area, center, game_size / zoom * 1.06)
        });
        camera.area = area;
        self.picture = Some(match self.mode {
            Mode::Game => letterboxed(ui, area, game_size),
            Mode::Scene => {
                self.scene(ui, game, state, &mut camera);
                PictureLayout {
                    area,
                    view: Vec2::new(area.width(), area.height()),
                    viewpoint: Some(camera.viewpoint()),
                }
            }
        });
        self.camera = Some(camera);
    }

    fn bar(&mut self, ui: &mut Ui) {
        theme::tab(ui, &mut self.mode, Mode::Scene, "Scene");
        theme::tab(ui, &mut self.mode, Mode::Game, "Game")
            .on_hover_text("To play, with the game's own cameras");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if self.shows_game() {
                ui.weak("The keyboard is the game's");
                return;
            }
            let zoom = format!(
                "{:.0}%",
                self.camera.map_or(1.0, |camera| camera.zoom) * 100.0
            );
            if theme::symbol_button(ui, &zoom, "Show what the game shows").clicked() {
                self.camera = None;
            }
            let grid = DragValue::new(&mut self.grid)
                .range(0.01..=4096.0)
                .speed(0.25)
                .custom_formatter(|step, _| (step as f32).to_string());
            ui.add(grid)
                .accessible_name("Grid step")
                .on_hover_text("Grid step");
            ui.checkbox(&mut self.snaps, "Snap");
        });
    }

    fn scene(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        state: &mut EditorState,
        camera: &mut SceneCamera,
    ) {
        let response = ui.interact(camera.area, Id::unique("scene"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Scene view"));
        if let Some(pointer) = response.hover_pos() {
            let factor = ui
                .input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 240.0).exp());
            camera.zoom_by(factor, pointer);
        }
        self.select_and_drag(ui, &response, game, state, camera);
        if let Some((prefab, pointer)) = response
            .dnd_release_payload::<DraggedPrefab>()
            .zip(ui.pointer_latest_pos())
        {
            let point = Some(self.snap(camera.to_world(pointer)));
            state.request(Request::Spawn(None, Some(prefab.0.clone()), point));
        }
        if let Some(entity) = state.selected_entity() {
            response.context_menu(|ui| entities::menu(ui, entity, state));
        }

        let painter = ui.painter_at(camera.area);
        if self.snaps {
            camera.paint_grid(&painter, self.grid);
        }
        for (_, outline) in outline::invisible(game.world()) {
            outline.paint(
                &painter,
                camera,
                Stroke::new(1.0, theme::BLUE.gamma_multiply(0.55)),
            );
        }
        if let Some(outline) = state
            .selected_entity()
            .and_then(|it| self.outline(game, it, state.revision))
        {
            outline.paint(
                &painter,
                camera,
                Stroke::new(3.5, theme::SUNKEN.gamma_multiply(0.6)),
            );
            outline.paint(&painter, camera, Stroke::new(1.5, theme::AMBER));
            if read_only_reason(game).is_none() {
                handles::paint(&painter, &outline, camera);
                let hovered = response
                    .hover_pos()
                    .and_then(|at| handles::handle_under(&outline, camera, at));
                let handle = self.drag.as_ref().map(|drag| drag.handle).or(hovered);
                handle.inspect(|handle| ui.set_cursor_icon(handle.cursor()));
            }
        }
    }

    fn select_and_drag(
        &mut self,
        ui: &Ui,
        response: &Response,
        game: &mut Game,
        state: &mut EditorState,
        camera: &mut SceneCamera,
    ) {
        let Some(pointer) = response.interact_pointer_pos() else {
            self.drag = None;
            return;
        };
        if response.clicked() || response.secondary_clicked() {
            let hits = outline::pick(game, camera, pointer);
            let selected = hits
                .iter()
                .position(|&hit| state.selected_entity() == Some(hit));
            // Clicking again reaches what is behind.
            let next = selected.map_or(0, |at| (at + usize::from(response.clicked())) % hits.len());
            state.selection = hits
                .get(next)
                .copied()
                .map_or(Selection::Nothing, Selection::Entity);
        }
        if response.drag_started_by(PointerButton::Primary) && read_only_reason(game).is_none() {
            let pressed = ui
                .input(|input| input.pointer.press_origin())
                .unwrap_or(pointer);
            self.drag = self.grab(game, state, camera, pressed);
        }
        let Some(drag) = self
            .drag
            .as_ref()
            .filter(|_| response.dragged() || response.drag_stopped())
        else {
            return camera.pan(response.drag_delta());
        };
        let snaps = self.snaps != ui.input(|input| input.modifiers.command);
        let precision = 10f32.powf((2.0 / camera.zoom).log10().floor()).min(1.0);
        let edits = drag.edits(
            game.world(),
            camera.to_world(pointer),
            snaps.then_some(self.grid),
            precision,
        );
        if let Some(edits) = state.report(edits).filter(|edits| !edits.is_empty()) {
            let outcome = state.apply_in_drag(game, edits);
            state.report(outcome);
        }
    }

    /// Starts a drag of the selected entity's handle or body, or else of the frontmost entity
    /// there.
    fn grab(
        &mut self,
        game: &mut Game,
        state: &mut EditorState,
        camera: &SceneCamera,
        pressed: egui::Pos2,
    ) -> Option<Drag> {
        let held = state.selected_entity().and_then(|entity| {
            let outline = self.outline(game, entity, state.revision)?;
            Some((
                entity,
                outline,
                handles::handle_under(&outline, camera, pressed)?,
            ))
        });
        let (entity, outline, handle) = held.or_else(|| {
            let entity = *outline::pick(game, camera, pressed).first()?;
            Some((
                entity,
                self.outline(game, entity, state.revision)?,
                Handle::Body,
            ))
        })?;
        state.selection = Selection::Entity(entity);
        state.editing.end_step();
        Some(Drag::begin(
            game.world(),
            entity,
            outline,
            handle,
            camera.to_world(pressed),
        ))
    }

    fn outline(&mut self, game: &mut Game, entity: Entity, revision: u64) -> Option<EntityOutline> {
        let (world, moment) = (game.world(), (revision, game.tick_count()));
        if world.has::<Size>(entity) || !world.contains(entity) {
            return EntityOutline::of(world, entity, None);
        }
        let is_good = |it: &Measured| {
            it.entity == entity && (it.moment == moment || world.len() > MAX_ENTITIES_TO_REMEASURE)
        };
        if !self.measured.as_ref().is_some_and(is_good) {
            let corners = outline::drawn_corners(game, entity);
            self.measured = Some(Measured {
                entity,
                moment,
                corners,
            });
        }
        EntityOutline::of(game.world(), entity, self.measured.as_ref()?.corners)
    }
}

/// The game's own picture, at its own size or as large as fits, with bars around it.
fn letterboxed(ui: &Ui, room: Rect, view: Vec2) -> PictureLayout {
    let size = egui::vec2(view.x, view.y);
    let area = Rect::from_center_size(
        room.center(),
        size * (room.size() / size).min_elem().min(1.0),
    );
    let area = egui::emath::GuiRounding::round_to_pixels(area, ui.pixels_per_point());
    for bar in [
        room.with_max_x(area.left()),
        room.with_min_x(area.right()),
        room.with_max_y(area.top()),
        room.with_min_y(area.bottom()),
    ] {
        ui.painter().rect_filled(bar, 0, theme::SUNKEN);
    }
    PictureLayout {
        area,
        view,
        viewpoint: None,
    }
}
