//! Hosts the editor in the game's window: toggles it on F1, routes each event to the editor or the
//! game, and draws both in one frame.

mod clipboard;
mod painter;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use egui::ViewportId;
use egui_winit::winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use egui_winit::winit::event::{DeviceId, KeyEvent, WindowEvent};
use egui_winit::winit::keyboard::{KeyCode, ModifiersState};
use egui_winit::winit::window::Window;
use glam::Vec2;
use quadrille_desktop::{OnExit, Overlay, OverlayFrame, SystemClipboard};
use quadrille_draw_list::DrawList;
use quadrille_ecs::Result;
use quadrille_runtime::Game;

use crate::editor::Editor;
use painter::Painter;

/// A smaller window grows to this, in logical pixels, while the editor is open.
const PREFERRED_SIZE: Vec2 = Vec2::new(1360.0, 840.0);

/// Plays `game` in a window, with the editor on F1.
pub fn run(game: &mut Game, editor: Editor, on_exit: OnExit) -> Result {
    let mut host = Host {
        editor,
        egui: None,
        clipboard: SystemClipboard::default(),
        saved_window: None,
        pointer: None,
        modifiers: ModifiersState::empty(),
    };
    let run = AssertUnwindSafe(|| quadrille_desktop::run_with_overlay(&mut host, game, on_exit));
    catch_unwind(run).unwrap_or_else(|panic| {
        _ = (host.editor.back_up_unsaved_edits(game))
            .inspect_err(|error| tracing::error!("{error}"));
        resume_unwind(panic)
    })
}

struct Host {
    editor: Editor,
    /// `None` until the editor is first opened.
    egui: Option<Egui>,
    clipboard: SystemClipboard,
    /// Present while the window is arranged for the editor.
    saved_window: Option<SavedWindow>,
    pointer: Option<(DeviceId, PhysicalPosition<f64>)>,
    modifiers: ModifiersState,
}

struct Egui {
    input: egui_winit::State,
    painter: Option<Painter>,
}

struct SavedWindow {
    /// The size to restore when the editor closes, if it enlarged the window.
    grown_from: Option<PhysicalSize<u32>>,
}

impl Host {
    /// Arranges the window for the editor, or for the game, if the editor has opened or closed.
    fn sync_window(&mut self, window: &Window) {
        if !self.editor.is_open() {
            let size = self
                .saved_window
                .take()
                .and_then(|saved_window| saved_window.grown_from);
            size.map(|size| window.request_inner_size(size));
            return;
        } else if self.saved_window.is_some() {
            return;
        }
        let input = &mut (self.egui.get_or_insert_with(|| {
            let scale = Some(window.scale_factor() as f32);
            let mut input = egui_winit::State::new(
                Default::default(),
                ViewportId::ROOT,
                window,
                scale,
                None,
                None,
            );
            input.set_clipboard_shortcuts(false);
            Egui {
                input,
                painter: None,
            }
        }))
        .input;
        // egui got no events while the editor was closed, and may think that a button is still
        // down.
        input.egui_input_mut().events = vec![egui::Event::WindowFocused(false)];
        (input.egui_ctx()).input_mut(|state| state.pointer = Default::default());
        let pointer = self
            .pointer
            .map(|(device_id, position)| WindowEvent::CursorMoved {
                device_id,
                position,
            });
        let state = [
            WindowEvent::Focused(window.has_focus()),
            WindowEvent::ModifiersChanged(self.modifiers.into()),
        ];
        for event in state.into_iter().chain(pointer) {
            _ = input.on_window_event(window, &event);
        }

        let logical = |size: PhysicalSize<u32>| {
            Vec2::new(size.width as f32, size.height as f32) / window.scale_factor() as f32
        };
        let before = window.inner_size();
        self.editor.set_game_size(logical(before).max(Vec2::ONE));
        let monitor = window
            .current_monitor()
            .map_or(PREFERRED_SIZE, |monitor| logical(monitor.size()) * 0.95);
        let wanted = logical(before).max(PREFERRED_SIZE.min(monitor).floor());
        let grows =
            wanted != logical(before) && !window.is_maximized() && window.fullscreen().is_none();
        grows.then(|| window.request_inner_size(LogicalSize::new(wanted.x, wanted.y)));
        self.saved_window = Some(SavedWindow {
            grown_from: grows.then_some(before),
        });
    }

    /// Where the pointer is on the game's picture, as the game would know it with the editor closed.
    fn pointer_in_game(&self, window: &Window, context: &egui::Context) -> Option<(Vec2, Vec2)> {
        let (picture, (_, at)) = self.editor.picture().zip(self.pointer)?;
        let at = egui::pos2(at.x.floor() as f32 + 0.5, at.y.floor() as f32 + 0.5)
            / egui_winit::pixels_per_point(context, window);
        let share = (at - picture.area.left_bottom()) / picture.area.size();
        let is_for_game = picture.area.contains(at) && self.editor.game_has_pointer(context);
        is_for_game.then_some((Vec2::new(share.x, -share.y) * picture.view, picture.view))
    }

    fn is_for_game(&self, key: &KeyEvent, context: &egui::Context) -> bool {
        let has_command = if cfg!(target_os = "macos") {
            self.modifiers.super_key()
        } else {
            self.modifiers.control_key()
        };
        let command = key
            .logical_key
            .to_text()
            .and_then(egui::Key::from_name)
            .filter(|_| has_command);
        self.editor.game_has_keyboard(context)
            && !command.is_some_and(|key| self.editor.reserves_shortcut(key))
    }
}

impl Overlay for Host {
    fn filter_event(
        &mut self,
        window: &Window,
        game: &mut Game,
        event: &WindowEvent,
    ) -> Result<bool> {
        match *event {
            WindowEvent::CursorMoved {
                device_id,
                position,
            } => self.pointer = Some((device_id, position)),
            WindowEvent::CursorLeft { .. } => self.pointer = None,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput {
                ref event,
                is_synthetic,
                ..
            } if event.physical_key == KeyCode::F1 => {
                if event.state.is_pressed() && !event.repeat && !is_synthetic {
                    self.editor.toggle(game)?;
                    self.sync_window(window);
                }
                return Ok(false);
            }
            _ => {}
        }
        let Some(egui) = self.egui.as_ref().filter(|_| self.saved_window.is_some()) else {
            return Ok(true);
        };
        let context = egui.input.egui_ctx();
        let pointer = self.pointer_in_game(window, context);
        // A release goes to both, so that neither is left with a key that is down for good.
        let (to_editor, to_game) = match event {
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                let is_for_game = self.is_for_game(event, context);
                (!is_for_game, is_for_game)
            }
            WindowEvent::MouseInput { state, .. } if state.is_pressed() => {
                (true, pointer.is_some())
            }
            WindowEvent::MouseWheel { .. } => (true, pointer.is_some()),
            WindowEvent::KeyboardInput { .. }
            | WindowEvent::MouseInput { .. }
            | WindowEvent::Focused(_) => (true, true),
            _ => (true, false),
        };
        if let Some((point, view)) =
            pointer.filter(|_| to_game || matches!(event, WindowEvent::CursorMoved { .. }))
        {
            game.controls().point_at_screen(point, view);
        }
        if let Some(egui) = self.egui.as_mut().filter(|_| to_editor) {
            _ = egui.input.on_window_event(window, event);
        }
        Ok(to_game)
    }

    fn is_open(&self) -> bool {
        self.editor.is_open()
    }

    fn frame(&mut self, game: &mut Game) -> Result {
        self.editor.frame(game)
    }

    fn draw(
        &mut self,
        window: &Window,
        game: &mut Game,
        view: Vec2,
        list: &mut DrawList,
    ) -> Result<Option<OverlayFrame>> {
        self.sync_window(window);
        let Some(Egui { input, painter }) =
            self.egui.as_mut().filter(|_| self.saved_window.is_some())
        else {
            return self.editor.draw(game, view, list).map(|()| None);
        };
        let context = input.egui_ctx().clone();
        let mut events = input.take_egui_input(window);
        clipboard::read(&mut self.clipboard, &mut events.events);
        let mut output = context.run_ui(events, |ui| self.editor.ui(ui, game));
        clipboard::write(&mut self.clipboard, &mut output.platform_output);
        if !self.editor.is_open() {
            output.platform_output.cursor_icon = egui::CursorIcon::Default;
        }
        input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let (size, scale) = (window.inner_size(), output.pixels_per_point);
        let paint = painter
            .get_or_insert_with(|| Painter::new(&context))
            .paint(&context, output);
        let area = self
            .editor
            .picture()
            .map_or([0, 0, size.width, size.height], |picture| {
                let (corner, size) = (picture.area.min * scale, picture.area.size() * scale);
                [corner.x, corner.y, size.x, size.y].map(|pixels| pixels.round() as u32)
            });
        self.editor.draw(game, view, list)?;
        Ok(Some(OverlayFrame { area, paint }))
    }

    fn release_device(&mut self) {
        self.egui.iter_mut().for_each(|egui| egui.painter = None);
        self.editor.forget_textures();
    }

    fn may_close(&mut self, game: &mut Game) -> Result<bool> {
        self.editor
            .ask_to_quit(game)
            .map(|()| self.editor.is_quitting())
    }

    fn is_over(&self, _: &Game) -> bool {
        self.editor.is_quitting()
    }

    fn back_up_work(&mut self, game: &mut Game) -> Result {
        self.editor.back_up_unsaved_edits(game)
    }

    fn finish(&mut self, game: &mut Game) -> Result {
        self.clipboard.close();
        std::mem::take(&mut self.editor).finish(game)
    }
}
