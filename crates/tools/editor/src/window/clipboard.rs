//! Joins egui to the clipboard that games use too.

use egui::{Event, Key, OutputCommand, PlatformOutput};
use quadrille_desktop::SystemClipboard;

/// Turns the keys for cut and copy into egui's events. A paste arrives in a later frame.
pub fn read(clipboard: &mut SystemClipboard, events: &mut Vec<Event>) {
    for event in events.iter_mut() {
        match *event {
            Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } if modifiers.command_only() => match key {
                Key::X => *event = Event::Cut,
                Key::C => *event = Event::Copy,
                Key::V => clipboard.request_paste(),
                _ => {}
            },
            _ => {}
        }
    }
    match clipboard.take_pasted() {
        Some(Ok(text)) => events.push(Event::Paste(text.replace("\r\n", "\n"))),
        Some(Err(error)) => tracing::warn!("cannot paste: {error}"),
        None => {}
    }
}

pub fn write(clipboard: &mut SystemClipboard, output: &mut PlatformOutput) {
    for command in &output.commands {
        if let OutputCommand::CopyText(text) = command {
            clipboard.copy(text.clone());
        }
    }
}
