//! Reports the page's keys, mouse and fingers to the game's controls.

use glam::Vec2;
use quadrille_input::Typed;
use wasm_bindgen::prelude::*;

use super::host::Host;

#[wasm_bindgen]
impl Host {
    /// `code` is a `KeyboardEvent.code`, or the name of a mouse button. Returns whether the engine
    /// has such a key.
    pub fn key(&mut self, code: &str, is_down: bool) -> bool {
        let Ok(key) = code
            .replace("Meta", "Super")
            .parse::<quadrille_input::Key>()
        else {
            return false;
        };
        match is_down {
            true => self.game().controls().press(key),
            false => self.game().controls().release(key),
        }
        true
    }

    /// Finished text has been typed or pasted.
    #[wasm_bindgen(js_name = typeText)]
    pub fn type_text(&mut self, text: String) {
        self.game().controls().type_text(Typed::Text(text));
    }

    /// An input method has this much so far.
    pub fn compose(&mut self, text: String) {
        self.game().controls().type_text(Typed::Composing(text));
    }

    /// A letter has been pressed with Control or Command.
    pub fn shortcut(&mut self, letter: &str) {
        if let Some(typed) = Typed::shortcut(letter) {
            self.game().controls().type_text(typed);
        }
    }

    /// The system repeats a held key.
    #[wasm_bindgen(js_name = repeatKey)]
    pub fn repeat_key(&mut self, code: &str) {
        if let Ok(key) = code.parse() {
            self.game().controls().type_text(Typed::Repeat(key));
        }
    }

    /// The mouse is this many logical pixels from the top left.
    pub fn point(&mut self, x: f32, y: f32) {
        let (point, view) = (self.flipped(x, y), self.view());
        self.game().controls().point_at_screen(point, view);
    }

    /// The mouse has left the page.
    pub fn leave(&mut self) {
        self.game().controls().point_at(None);
    }

    /// The wheel has turned by this many lines, right and up.
    pub fn wheel(&mut self, x: f32, y: f32) {
        self.game().controls().turn_wheel(Vec2::new(x, y));
    }

    /// A finger has gone down or moved.
    pub fn touch(&mut self, id: u32, x: f32, y: f32) {
        let (point, view) = (self.flipped(x, y), self.view());
        (self.game().controls()).touch_at_screen(id.into(), point, view);
    }

    pub fn lift(&mut self, id: u32, is_cancelled: bool) {
        match is_cancelled {
            true => self.game().controls().cancel_touch(id.into()),
            false => self.game().controls().lift_touch(id.into()),
        }
    }

    /// The machine is a phone or a tablet.
    #[wasm_bindgen(js_name = useTouch)]
    pub fn use_touch(&mut self) {
        self.game().controls().set_using_touch(true);
    }

    #[wasm_bindgen(js_name = setSafeArea)]
    pub fn set_safe_area(&mut self, left: f32, top: f32, right: f32, bottom: f32) {
        (self.game().controls()).set_safe_area_insets([left, top, right, bottom]);
    }

    #[wasm_bindgen(js_name = releaseAll)]
    pub fn release_all(&mut self) {
        self.game().controls().release_all();
    }
}

impl Host {
    /// A page counts down from the top, and a game up from the bottom.
    fn flipped(&self, x: f32, y: f32) -> Vec2 {
        Vec2::new(x, self.view().y - y)
    }
}
