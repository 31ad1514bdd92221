//! Reports what is typed, as the keyboard's layout or an input method has it.

use quadrille_input::{Controls, Key, Typed};
use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::keyboard::{self, ModifiersState, PhysicalKey};

#[derive(Default)]
pub(crate) struct Typing {
    modifiers: ModifiersState,
}

impl Typing {
    /// It follows the event's press, so that a key which opens a field does not also type into it.
    pub(crate) fn report(&mut self, event: &WindowEvent, controls: &mut Controls) {
        let typed = match event {
            WindowEvent::ModifiersChanged(modifiers) => return self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if event.state.is_pressed() => self.of_key(event),
            WindowEvent::Ime(Ime::Preedit(text, _)) => Some(Typed::Composing(text.clone())),
            WindowEvent::Ime(Ime::Commit(text)) => Some(Typed::Text(text.clone())),
            WindowEvent::Ime(Ime::Disabled) => Some(Typed::Composing(String::new())),
            _ => None,
        };
        typed.into_iter().for_each(|it| controls.type_text(it));
    }

    fn of_key(&self, event: &KeyEvent) -> Option<Typed> {
        let key = match event.physical_key {
            PhysicalKey::Code(code) => crate::devices::key(code),
            PhysicalKey::Unidentified(_) => None,
        };
        // Windows reports AltGr, which types letters, as Control with Alt.
        if self.modifiers.super_key() || self.modifiers.control_key() && !self.modifiers.alt_key() {
            match &event.logical_key {
                keyboard::Key::Character(letter) if letter.is_ascii() => {
                    return Typed::shortcut(letter);
                }
                // A layout with no Latin letters has its shortcuts where the US one does.
                keyboard::Key::Character(_) => {
                    return Typed::shortcut(&key.as_ref().map(Key::to_string)?);
                }
                _ => {}
            }
        }
        match &event.text {
            Some(text) if !text.chars().any(char::is_control) => {
                Some(Typed::Text(text.to_string()))
            }
            _ => key.filter(|_| event.repeat).map(Typed::Repeat),
        }
    }
}
