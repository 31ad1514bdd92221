//! The part of the window that shows the world: as a scene to arrange, or as the game shows it.
//! The editor paints only over it, and its host draws the world underneath.

use egui::{
    Align, DragValue, Id, Layout, Panel, PointerButton, Rect, Response, Role, Sense, Ui, WidgetInfo,
};
use glam::Vec2;
use quadrille_draw::{GameDrawing, Viewpoint};
use quadrille_ecs::Entity;
use quadrille_editor_kit::files::GameFile;
use quadrille_editor_kit::menus::entity_menu;
use quadrille_editor_kit::request::{DraggedPrefab, EditorRequest};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_runtime::Game;

use crate::camera::SceneCamera;
use crate::gestures::Gestures;
use crate::outline::{self, Outlines};
use crate::overlays::Overlays;
use crate::tiles::TileTools;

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

/// The panel.
pub struct SceneView {
    /// Where the world was last shown.
    pub picture: Option<PictureLayout>,
    /// The size of the window as the game knows it, if that is not its own setting.
    pub game_size: Option<Vec2>,
    /// Whether the clock runs in edit mode, so that particles, shaders and animated tiles move.
    pub is_previewing: bool,
    /// The tile tools, which have a panel of their own.
    pub tiles: TileTools,
    mode: Mode,
    /// `None` to start from the game's camera, or in edit mode from all that is drawn.
    camera: Option<SceneCamera>,
    /// The level's camera, while a prefab is shown in its place.
    level_camera: Option<SceneCamera>,
    shown_prefab: Option<String>,
    /// The point of the world that the pointer is over, and the one at which the menu was opened.
    pub(crate) pointer: Option<Vec2>,
    menu_point: Vec2,
    snaps: bool,
    pub(crate) grid: f32,
    gestures: Gestures,
    overlays: Overlays,
}

impl Default for SceneView {
    fn default() -> Self {
        Self {
            picture: None,
            game_size: None,
            is_previewing: false,
            tiles: TileTools::default(),
            mode: Mode::Scene,
            camera: None,
            level_camera: None,
            shown_prefab: None,
            pointer: None,
            menu_point: Vec2::ZERO,
            snaps: false,
            grid: 16.0,
            gestures: Gestures::default(),
            overlays: Overlays::default(),
        }
    }
}

impl SceneView {
    /// Starts from what the game shows.
    pub fn begin(&mut self) {
        (self.camera, self.level_camera, self.gestures, self.picture) = Default::default();
    }

    /// Whether it looks through the game's own cameras.
    pub fn shows_game(&self) -> bool {
        self.mode == Mode::Game
    }

    /// Looks through the game's own cameras, or through the editor's.
    pub fn show_game(&mut self, shows_game: bool) {
        self.mode = if shows_game { Mode::Game } else { Mode::Scene };
    }

    /// The middle of the Scene view, snapped to the grid or to whole units.
    pub fn middle(&self) -> Vec2 {
        self.snap(self.camera.map_or(Vec2::ZERO, |camera| camera.center))
    }

    pub(crate) fn snap(&self, point: Vec2) -> Vec2 {
        let step = if self.snaps { self.grid } else { 1.0 };
        (point / step).round() * step + 0.0
    }

    /// Moves the editor's camera to an entity.
    pub fn look_at(&mut self, game: &Game, entity: Entity) {
        self.mode = Mode::Scene;
        if let Some((outline, camera)) = Outlines::default().of(game, entity, 0).zip(self.camera) {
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

    /// Lays it out in the whole of `ui`.
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
        let bar = Panel::top("viewport")
            .resizable(false)
            .frame(theme::panel(theme::PANEL));
        bar.show(ui, |ui| ui.horizontal(|ui| self.bar(ui, game, state)));
        let area = ui.available_rect_before_wrap();
        let game_size = self.game_size.unwrap_or(game.window_size());
        (self.picture, self.pointer) = (None, None);
        if area.width() < 1.0 || area.height() < 1.0 {
            return;
        }
        if self.shown_prefab.as_deref() != state.editing.edited_prefab() {
            let level_camera = if self.shown_prefab.is_none() {
                self.camera
            } else {
                self.level_camera
            };
            self.shown_prefab = state.editing.edited_prefab().map(str::to_owned);
            (self.level_camera, self.camera) = (
                level_camera,
                level_camera.filter(|_| self.shown_prefab.is_none()),
            );
        }
        let mut camera = self
            .camera
            .unwrap_or_else(|| self.first_camera(game, area, game_size));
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

    /// It shows what the game does. In edit mode it shows a prefab, or a level that reaches past that, whole.
    fn first_camera(&self, game: &Game, area: Rect, game_size: Vec2) -> SceneCamera {
        let Viewpoint { center, zoom } = game.main_viewpoint(game_size);
        let (half, is_prefab) = (game_size / zoom / 2.0, self.shown_prefab.is_some());
        match game.is_held().then(|| outline::extent(game)).flatten() {
            Some((low, high)) if is_prefab => SceneCamera::fitting(
                area,
                (low + high) / 2.0,
                (high - low).max(Vec2::splat(32.0)) * 2.5,
            ),
            Some((low, high))
                if low.cmplt(center - half).any() || high.cmpgt(center + half).any() =>
            {
                SceneCamera::fitting(area, (low + high) / 2.0, (high - low).max(half) * 1.06)
            }
            _ => SceneCamera::fitting(
                area,
                if is_prefab { Vec2::ZERO } else { center },
                half * 2.12,
            ),
        }
    }

    fn bar(&mut self, ui: &mut Ui, game: &Game, state: &mut EditorState) {
        theme::tab(ui, &mut self.mode, Mode::Scene, "Scene");
        theme::tab(ui, &mut self.mode, Mode::Game, "Game")
            .on_hover_text("To play, with the game's own cameras");
        if let Some(name) = state.editing.edited_prefab() {
            ui.colored_label(
                theme::BLUE,
                format!("The prefab {}", theme::truncated(name)),
            );
            if ui.button("Back to the level").clicked() {
                state.request(EditorRequest::OpenPrefab(None));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if self.shows_game() {
                ui.weak("The keyboard is the game's");
                return;
            }
            let zoom = format!(
                "{:.0}%",
                self.camera.map_or(1.0, |camera| camera.zoom) * 100.0
            );
            if theme::symbol_button(ui, &zoom, "Reset the view").clicked() {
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
            ui.checkbox(&mut self.overlays.shows_colliders, "Colliders");
            if game.is_held() {
                ui.checkbox(&mut self.is_previewing, "Preview")
                    .on_hover_text("Lets particles, shaders and animated tiles move");
            }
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
            self.pointer = Some(camera.to_world(pointer));
        }
        if response.dragged_by(PointerButton::Middle)
            || response.dragged_by(PointerButton::Secondary)
        {
            camera.pan(response.drag_delta());
        }
        let painter = ui.painter_at(camera.area);
        if self.snaps {
            camera.paint_grid(&painter, self.grid);
        }
        if self.snaps || game.is_held() {
            camera.paint_cross(&painter, camera.to_screen(Vec2::ZERO), 70);
        }
        self.overlays.paint(&painter, game, state, camera);
        self.take_drops(ui, &response, state, camera);
        if !self
            .tiles
            .paint_in_scene(ui, &response, game, state, camera)
        {
            let grid =
                (self.snaps != ui.input(|input| input.modifiers.command)).then_some(self.grid);
            self.gestures
                .follow(ui, &response, game, state, camera, grid);
            self.gestures
                .paint_selection(ui, &response, game, state, camera);
            self.menu(&response, game, state, camera);
        }
    }

    fn take_drops(
        &mut self,
        ui: &Ui,
        response: &Response,
        state: &mut EditorState,
        camera: &SceneCamera,
    ) {
        let point = ui
            .pointer_latest_pos()
            .map(|it| self.snap(camera.to_world(it)));
        // A release takes the payload, whatever its type.
        if response.dnd_hover_payload::<DraggedPrefab>().is_some()
            && let Some(prefab) = response.dnd_release_payload::<DraggedPrefab>()
        {
            state.request(EditorRequest::Spawn(None, Some(prefab.0.clone()), point));
        }
        if let Some(file) = response.dnd_release_payload::<GameFile>() {
            state.request(EditorRequest::Place(*file, point));
        }
    }

    fn menu(
        &mut self,
        response: &Response,
        game: &Game,
        state: &mut EditorState,
        camera: &SceneCamera,
    ) {
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.secondary_clicked())
        {
            self.menu_point = self.snap(camera.to_world(pointer));
        }
        response.context_menu(|ui| {
            if let Some(entity) = state.selected_entity() {
                entity_menu(ui, entity, state);
                ui.separator();
            }
            if ui.button("Spawn an entity here").clicked() {
                state.request(EditorRequest::Spawn(None, None, Some(self.menu_point)));
            }
            if game.is_held() && ui.button("Play from here").clicked() {
                state.request(EditorRequest::PlayFrom(self.menu_point));
            }
        });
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
