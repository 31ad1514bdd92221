//! `Ui`, the system parameter that says where widgets are.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_input::PlayerInput;

use crate::working::{Focus, LocalUi, TickLayouts};
use quadrille_widgets::layout::UiArrangement;
use quadrille_widgets::style::Theme;
use quadrille_widgets::widgets::{WidgetKind, Widgets};

/// A system parameter that says where the widgets of its world are. It reads all of them.
#[derive(SystemParam)]
pub struct Ui<'w> {
    widgets: Widgets<'w>,
    theme: Option<Res<'w, Theme>>,
    layouts: Option<Res<'w, TickLayouts>>,
    local: Option<Res<'w, LocalUi>>,
}

impl Ui<'_> {
    fn with_layout<T>(&self, view: Vec2, read: impl FnOnce(&UiArrangement) -> T) -> T {
        let theme = self.theme.as_deref().copied().unwrap_or_default();
        match (&self.local, &self.layouts) {
            (Some(local), _) => read(&local.arrangement),
            (None, Some(layouts)) => layouts.with(&self.widgets, view, theme, read),
            (None, None) => TickLayouts::default().with(&self.widgets, view, theme, read),
        }
    }

    /// The bottom-left corner and the size of a widget that is shown, on a screen of the size `view`. In the local world it
    /// is where the widget was last laid out, on this machine's own screen.
    pub fn bounds(&self, widget: Entity, view: Vec2) -> Option<(Vec2, Vec2)> {
        self.with_layout(view, |it| {
            it.find(widget).map(|it| (it.rect.corner, it.rect.size))
        })
    }

    /// Whether a click by this player is the UI's, and so is not meant for the game's world: a menu is open, or the pointer
    /// is on a widget that is worked or on a panel. A tick never sees a click on a local widget.
    pub fn takes_clicks(&self, player: &PlayerInput) -> bool {
        self.with_layout(player.view().unwrap_or(Vec2::ONE), |arrangement| {
            arrangement.placed.iter().any(|it| {
                let is_solid = !matches!(
                    it.kind,
                    WidgetKind::Box | WidgetKind::Label | WidgetKind::Bar | WidgetKind::Image
                ) || it.is_interactive;
                it.kind.is_modal()
                    || is_solid
                        && player
                            .screen_pointer()
                            .is_some_and(|pointer| it.contains(pointer))
            })
        })
    }

    /// In the local world, the widget that has a player's focus.
    pub fn focused(&self, player: usize) -> Option<Entity> {
        let local = self.local.as_ref()?;
        Some(
            Focus::of(
                &local.arrangement.placed,
                &self.widgets,
                player,
                &local.hands.get(player)?.focus,
            )
            .current?
            .entity,
        )
    }

    /// How many times the size of a local widget has been worked out. It stands still while nothing changes.
    pub fn layouts(&self) -> u64 {
        self.local.as_ref().map_or(0, |it| it.arrangement.layouts)
    }
}
