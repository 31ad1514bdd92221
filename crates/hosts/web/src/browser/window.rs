//! The page as the game's window: the game's wishes go to it, and its news comes back.

use glam::Vec2;
use quadrille_ecs::Error;
use quadrille_window::{CursorGrab, CursorLook, PadEvent, Vibration, WindowHost, WindowImage};
use wasm_bindgen::prelude::*;

use super::host::Host;

#[wasm_bindgen(js_namespace = ["quadrille", "gameWindow"])]
extern "C" {
    #[wasm_bindgen(js_name = setTitle)]
    fn set_title(title: &str);
    #[wasm_bindgen(js_name = setIcon)]
    fn set_icon(width: u32, rgba: &[u8]);
    #[wasm_bindgen(js_name = setPlainCursor)]
    fn set_plain_cursor(is_hidden: bool);
    #[wasm_bindgen(js_name = setCursorImage)]
    fn set_cursor_image(width: u32, rgba: &[u8], x: u32, y: u32);
    #[wasm_bindgen(js_name = setLocked)]
    fn set_locked(is_locked: bool);
    #[wasm_bindgen(js_name = setFullscreen)]
    fn set_fullscreen(fullscreen: bool);
    #[wasm_bindgen(js_name = setClosePrompt)]
    fn set_close_prompt(asks: bool);
    fn copy(text: &str);
    #[wasm_bindgen(js_name = requestPaste)]
    fn request_paste();
}

#[wasm_bindgen(js_namespace = ["quadrille", "typing"])]
extern "C" {
    #[wasm_bindgen(js_name = setCaret)]
    fn set_caret(x: f32, y: f32, height: f32);
}

#[wasm_bindgen(js_namespace = ["quadrille", "gamepads"])]
extern "C" {
    fn vibrate(pad: usize, strong: f32, weak: f32, milliseconds: f64);
}

pub(super) struct PageWindow;

impl WindowHost for PageWindow {
    fn set_title(&mut self, title: &str) {
        set_title(title);
    }

    fn set_icon(&mut self, icon: Option<WindowImage>) {
        match icon {
            Some(icon) => set_icon(icon.size.x, &icon.rgba),
            None => set_icon(0, &[]),
        }
    }

    fn set_cursor(&mut self, look: CursorLook) {
        match look {
            CursorLook::System => set_plain_cursor(false),
            CursorLook::Hidden => set_plain_cursor(true),
            CursorLook::Image { image, hotspot } => {
                set_cursor_image(image.size.x, &image.rgba, hotspot.x, hotspot.y);
            }
        }
    }

    fn set_grab(&mut self, grab: CursorGrab) -> bool {
        set_locked(grab == CursorGrab::Locked);
        true
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        set_fullscreen(fullscreen);
    }

    fn set_close_prompt(&mut self, asks: bool) {
        set_close_prompt(asks);
    }

    fn set_caret(&mut self, caret: Option<[Vec2; 2]>) {
        let [at, size] = caret.unwrap_or_default();
        set_caret(at.x, at.y, size.y);
    }

    fn copy(&mut self, text: String) {
        copy(&text);
    }

    fn request_paste(&mut self) {
        request_paste();
    }

    fn vibrate(&mut self, pad: usize, motors: Vibration) {
        let milliseconds = motors.duration.as_secs_f64() * 1000.0;
        vibrate(pad, motors.strong, motors.weak, milliseconds);
    }
}

#[wasm_bindgen]
impl Host {
    #[wasm_bindgen(js_name = setFocus)]
    pub fn set_focus(&mut self, has_focus: bool) {
        self.driver.report_focus(&mut self.run.game, has_focus);
    }

    #[wasm_bindgen(js_name = setFullscreen)]
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        (self.driver).report_fullscreen(&mut self.run.game, fullscreen);
    }

    /// The page is being left, and may never run again.
    #[wasm_bindgen(js_name = keepSettings)]
    pub fn keep_settings(&mut self) {
        self.driver.finish(&mut self.run.game);
    }

    /// The clipboard's text, or else why there is none.
    pub fn paste(&mut self, text: Option<String>, cause: Option<String>) {
        let text = text.ok_or_else(|| Error::new(cause.unwrap_or_default()));
        self.driver.report_paste(&mut self.run.game, text);
    }

    /// The locked mouse has moved by this much, right and down.
    #[wasm_bindgen(js_name = moveMouse)]
    pub fn move_mouse(&mut self, x: f32, y: f32) {
        (self.driver).report_mouse_motion(&mut self.run.game, Vec2::new(x, -y));
    }

    /// The whole state of a gamepad, in the order of the web's standard one.
    pub fn pad(&mut self, id: usize, buttons: Vec<f32>, axes: Vec<f32>) {
        for event in PadEvent::of_standard_pad(buttons, axes) {
            self.driver.report_pad(&mut self.run.game, id, event);
        }
    }

    #[wasm_bindgen(js_name = unplugPad)]
    pub fn unplug_pad(&mut self, id: usize) {
        (self.driver).report_pad(&mut self.run.game, id, PadEvent::Unplugged);
    }
}
