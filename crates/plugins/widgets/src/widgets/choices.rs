//! The widgets by which a player chooses or types.

use quadrille_ecs::component;
use quadrille_markup::Words;

use super::dock::Dock;
use super::worded::worded;

worded! {
    /// A switch. It sends `Toggled`.
    #[component(name = "quadrille:toggle", requires(Dock), group = "quadrille:widget")]
    pub struct Toggle as "Toggle=text" from WrittenToggle "WrittenToggle" {
        /// What it says.
        pub text: String,
        /// Whether it is on.
        pub on: bool = false,
    }
}

worded! {
    /// One of several choices. Turning it on turns off those with the same parent, and sends `Chosen`.
    #[component(name = "quadrille:radio", requires(Dock), group = "quadrille:widget")]
    pub struct Radio as "Radio=text" from WrittenRadio "WrittenRadio" {
        /// What it says.
        pub text: String,
        /// Whether it is the chosen one.
        pub on: bool = false,
    }
}

worded! {
    /// Shows one option, and opens to show the rest. It sends `Chosen`.
    #[component(name = "quadrille:drop_down", requires(Dock), group = "quadrille:widget")]
    pub struct DropDown as "DropDown=text" from WrittenDropDown "WrittenDropDown" {
        /// What it says, beside the option.
        pub text: String,
        /// What there is to choose from.
        pub options: Vec<Words> = Vec::new(),
        /// The one that is chosen, from 0.
        pub selected: usize = 0,
    }
}

worded! {
    /// A line of text that the player types, in the local world. It sends `Edited`.
    #[component(name = "quadrille:text_field", requires(Dock), group = "quadrille:widget")]
    pub struct TextField as "TextField=text" from WrittenTextField "WrittenTextField" {
        /// What it says while it is empty.
        pub text: String,
        /// What has been typed.
        pub value: String = String::new(),
        /// The most characters that can be typed: 48 unless set, which always fit in an order. It is at most 4,096.
        pub max_length: usize = 48,
        /// Whether it shows dots, and cannot be copied from.
        pub secret: bool = false,
    }
}

impl TextField {
    /// As much of a text as there is room for. Line ends and other control characters are never taken.
    pub fn fitting(&self, text: &str) -> String {
        let room = self
            .max_length
            .min(4096)
            .saturating_sub(self.value.chars().count());
        text.chars()
            .filter(|it| !it.is_control() && !matches!(it, '\u{2028}' | '\u{2029}'))
            .take(room)
            .collect()
    }
}
