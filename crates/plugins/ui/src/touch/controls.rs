//! How a game declares its on-screen sticks and buttons.

use glam::{Vec2, vec2};
use quadrille_ecs::resource;
use quadrille_formats::asset_path::AssetPath;
use quadrille_input::Action;
use quadrille_language::Language;
use quadrille_markup::Args;

use quadrille_widgets::widgets::Side;

/// The sticks and buttons that are drawn over the game while the player uses a touch screen and no
/// menu is open. They press the actions of this machine's player 0.
///
/// They are no part of the simulation, so a `Frame` system may change them at any time.
///
/// ```
/// use quadrille_input::{Action, Input, Key};
/// use quadrille_ui::{TouchControl, TouchControls, UiPlugin};
///
/// const JUMP: Action = Action::new("jump", &[Key::Space]);
///
/// let mut game = quadrille_runtime::Game::new("Hop");
/// game.add_plugin(UiPlugin)?;
/// game.add_actions([JUMP])?;
/// game.world_mut().insert_resource(TouchControls::new([TouchControl::button(JUMP, "Jump")]));
/// game.controls().touch_at_screen(0, glam::vec2(780.0, 60.0), glam::vec2(844.0, 390.0));
/// game.tick()?;
/// assert!(game.world().resource::<Input>()?.pressed(JUMP));
/// # Ok::<(), quadrille_ecs::Error>(())
/// ```
#[resource(name = "quadrille:touch_controls", transient)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TouchControls(pub Vec<TouchControl>);

impl TouchControls {
    /// These controls. Those that share a side line up from it in this order, two to a row.
    pub fn new(controls: impl IntoIterator<Item = TouchControl>) -> Self {
        Self(controls.into_iter().collect())
    }

    /// The text on the button that presses an action.
    pub(crate) fn label_of(&self, action: Action, language: &Language) -> Option<String> {
        self.0.iter().find_map(|control| match &control.kind {
            TouchKind::Button(pressed, text) if *pressed == action => {
                Some(button_text(action, text, language))
            }
            _ => None,
        })
    }
}

pub(super) fn button_text(action: Action, text: &str, language: &Language) -> String {
    language
        .find(&format!("touch-{}", action.name()), &Args::default())
        .unwrap_or_else(|| text.to_owned())
}

/// One of the [`TouchControls`]. Its measures are in logical pixels, whatever the game's resolution,
/// so that it is the size of a thumb on every phone.
#[derive(Clone, Debug, PartialEq)]
pub struct TouchControl {
    pub(super) kind: TouchKind,
    pub(super) side: Side,
    pub(super) offset: Vec2,
    pub(super) size: f32,
    pub(super) image: Option<AssetPath>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TouchKind {
    /// The action of each of [`DIRECTIONS`].
    Stick(Box<[Option<Action>; 4]>),
    /// The action and the text.
    Button(Action, String),
}

/// Left, right, down and up.
pub(super) const DIRECTIONS: [Vec2; 4] = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y];

impl TouchControl {
    /// A stick at the bottom left, 128 across, with an action for each direction or `None`. Each
    /// action's value is how far the stick is pushed that way.
    pub fn stick(
        left: impl Into<Option<Action>>,
        right: impl Into<Option<Action>>,
        down: impl Into<Option<Action>>,
        up: impl Into<Option<Action>>,
    ) -> Self {
        let actions = Box::new([left.into(), right.into(), down.into(), up.into()]);
        Self::new(TouchKind::Stick(actions), Side::BottomLeft, 128.0)
    }

    /// A round button at the bottom right, 80 across, which holds an action down. The translation
    /// `touch-ACTION` takes the place of its text.
    pub fn button(action: Action, text: impl Into<String>) -> Self {
        let kind = TouchKind::Button(action, text.into());
        Self::new(kind, Side::BottomRight, 80.0)
    }

    fn new(kind: TouchKind, side: Side, size: f32) -> Self {
        Self {
            kind,
            side,
            offset: Vec2::ZERO,
            size,
            image: None,
        }
    }

    /// The same, at another side of the window.
    #[must_use]
    pub fn at(self, side: Side) -> Self {
        Self { side, ..self }
    }

    /// The same, moved to the right and up, as far as the safe area allows.
    #[must_use]
    pub fn with_offset(self, x: f32, y: f32) -> Self {
        let offset = vec2(x, y);
        Self { offset, ..self }
    }

    /// The same, this far across.
    #[must_use]
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// The same, with a square picture on the button or on the stick's knob.
    #[must_use]
    pub fn with_image(self, image: impl Into<AssetPath>) -> Self {
        let image = Some(image.into());
        Self { image, ..self }
    }

    pub(super) fn has_place(&self) -> bool {
        self.size > 0.0 && self.size.is_finite() && self.offset.is_finite()
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = Action> {
        let actions = match &self.kind {
            TouchKind::Stick(actions) => **actions,
            TouchKind::Button(action, _) => [Some(*action), None, None, None],
        };
        actions.into_iter().flatten()
    }
}
