//! Keys, mouse buttons and gamepad controls, their names, and sets of them.

use std::fmt;
use std::str::FromStr;

use quadrille_ecs::Error;
use quadrille_ecs::schema::{Form, HasSchema, Schema};
use quadrille_formats::spelling::{help, quoted};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

macro_rules! keys {
    ($($doc:literal: $($key:ident)*;)*) => {
        /// A key, a mouse button, a gamepad's button, or one direction of its sticks. A key is a place
        /// on the keyboard, named for what a US layout has there, so W, A, S and D keep their shape on
        /// every layout. A pad's face buttons are places too: `PadSouth` is an Xbox pad's A.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Key { $($(#[doc = $doc] $key,)*)* }

        impl Key {
            pub(crate) const ALL: &[Key] = &[$($(Key::$key,)*)*];
            const NAMES: &[&str] = &[$($(stringify!($key),)*)*];
        }
    };
}

keys! {
    "A letter.":
        A B C D E F G H I J K L M N O P Q R S T U V W X Y Z;
    "A digit in the row above the letters.":
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9;
    "A function key.":
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12;
    "An arrow key.":
        Left Right Up Down;
    "A key that edits text or moves through it.":
        Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown;
    "A modifier. `Super` is the Windows or Command key.":
        ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight;
    "A lock or a system key.":
        CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu;
    "A punctuation key.":
        Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash
        IntlBackslash;
    "A key of the number pad.":
        Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd
        NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter;
    "A mouse button.":
        MouseLeft MouseRight MouseMiddle MouseBack MouseForward;
    "A face button of a gamepad.":
        PadSouth PadEast PadWest PadNorth;
    "A direction of a gamepad's cross.":
        PadLeft PadRight PadUp PadDown;
    "A button in the middle of a gamepad.":
        PadSelect PadStart;
    "A shoulder button or a trigger of a gamepad.":
        PadLeftBumper PadRightBumper PadLeftTrigger PadRightTrigger;
    "A direction of a gamepad's stick, or a press on it.":
        LeftStickLeft LeftStickRight LeftStickUp LeftStickDown LeftStickClick RightStickLeft
        RightStickRight RightStickUp RightStickDown RightStickClick;
}

impl Key {
    /// Whether it is on a gamepad.
    pub fn is_gamepad(self) -> bool {
        (Self::PadSouth..=Self::RightStickClick).contains(&self)
    }

    /// Whether it is on a mouse.
    pub fn is_mouse_button(self) -> bool {
        self.name().starts_with("Mouse")
    }

    fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Looks up a name in lower case with no separators.
    fn find(name: &str) -> Option<Self> {
        let name = match name {
            "esc" => "escape",
            "return" => "enter",
            "spacebar" => "space",
            "del" => "delete",
            "shift" | "leftshift" => "shiftleft",
            "rightshift" => "shiftright",
            "ctrl" | "control" | "leftctrl" => "controlleft",
            "rightctrl" => "controlright",
            "alt" | "leftalt" => "altleft",
            "rightalt" => "altright",
            other => other,
        };
        let name = name
            .strip_prefix("key")
            .or(name.strip_prefix("arrow"))
            .unwrap_or(name);
        if let [digit @ b'0'..=b'9'] = name.as_bytes() {
            return Some(Self::ALL[Self::Digit0 as usize + usize::from(digit - b'0')]);
        }
        Self::ALL
            .iter()
            .copied()
            .find(|key| key.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Reads a variant's name in any letter case (`PageUp`, `page_up`), a web `KeyboardEvent.code`
/// (`KeyW`, `ArrowLeft`), or a common short form (`1`, `Esc`, `Ctrl`).
impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::find(&text.replace(['_', '-'], "").to_ascii_lowercase()).ok_or_else(|| {
            let examples = "keys have names like `W`, `Left`, `Space` and `MouseLeft`";
            let help = help(text, Self::NAMES.iter().copied(), examples);
            Error::new(format!("unknown key {}{help}", quoted(text)))
        })
    }
}

/// By name, so that files outlive changes to the list.
impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl HasSchema for Key {
    fn schema() -> Schema {
        Schema::new(Form::Text)
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

/// One bit a key, written as a list of names.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Key>", into = "Vec<Key>")]
pub(crate) struct KeySet(pub(crate) [u8; Self::BYTES]);

impl KeySet {
    pub(crate) const BYTES: usize = Key::ALL.len().div_ceil(8);
    pub(crate) const EMPTY: Self = Self([0; Self::BYTES]);

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    pub(crate) fn contains(&self, key: Key) -> bool {
        self.0[key as usize / 8] >> (key as usize % 8) & 1 == 1
    }

    pub(crate) fn add_if(&mut self, member: bool, key: Key) {
        self.0[key as usize / 8] |= u8::from(member) << (key as usize % 8);
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Key> {
        Key::ALL
            .iter()
            .copied()
            .filter(move |&key| self.contains(key))
    }
}

impl From<Vec<Key>> for KeySet {
    fn from(keys: Vec<Key>) -> Self {
        let mut set = Self::EMPTY;
        keys.into_iter().for_each(|key| set.add_if(true, key));
        set
    }
}

impl From<KeySet> for Vec<Key> {
    fn from(set: KeySet) -> Self {
        set.iter().collect()
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}
