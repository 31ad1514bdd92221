//! Describes the widgets to a screen reader, and does what it asks by way of the pointer and the keys.

use glam::Vec2;
use quadrille_draw::LocalScreen;
use quadrille_ecs::prelude::*;
use quadrille_input::{Controls, Key};
use quadrille_window::{AccessNode, AccessRequest, AccessRole, ScreenReader};

use super::UiPicture;
use crate::working::shown_text;
use quadrille_widgets::layout::{PlacedWidget, text_of};
use quadrille_widgets::widgets::{Saying, Widget, Worded};

impl UiPicture<'_> {
    /// The two worlds' entities may have the same bits.
    fn id_of(&self, placed: &PlacedWidget) -> u64 {
        placed.entity.to_bits() ^ u64::from(self.is_local) << 31
    }

    /// While a menu or a dialog is open, that is all that there is.
    pub(super) fn describe(&self, reader: &mut ScreenReader) {
        let focus = &self.attention.players[0].focus;
        if focus.scope.is_some() {
            reader.nodes.clear();
        }
        let mut is_listed = Vec::with_capacity(self.all.len());
        for placed in self.all {
            let parent = placed.parent.filter(|&it| is_listed[it]);
            is_listed.push(
                placed.scope == focus.scope
                    && (placed.clip.is_none() || !placed.visible().is_empty()),
            );
            if is_listed.last() == Some(&true) {
                reader.nodes.push(AccessNode {
                    parent: parent.map(|it| self.id_of(&self.all[it])),
                    ..self.node_of(placed)
                });
            }
        }
        let focused = focus
            .current
            .map(|it| self.id_of(it))
            .filter(|&id| reader.nodes.iter().any(|it| it.id == id));
        reader.focus = focused.or(reader.focus.filter(|_| focus.scope.is_none()));
    }

    /// A button with no words of its own goes by the first that are in it.
    fn name_of(&self, entity: Entity) -> Saying<'_> {
        let widgets = &self.easel.widgets;
        match widgets.get(entity) {
            own @ Widget::Button(_) if own.saying().is_empty() => {
                let mut inside = widgets
                    .tree
                    .descendants(entity)
                    .map(|it| widgets.get(it).saying());
                inside.find(|it| !it.is_empty()).unwrap_or(Saying::NOTHING)
            }
            own => own.saying(),
        }
    }

    fn node_of(&self, placed: &PlacedWidget) -> AccessNode {
        let said = |saying: Saying| {
            self.easel
                .measure
                .said(&text_of(saying, 1.0, Default::default()))
                .string
        };
        let (widget, screen, rect) = (
            self.easel.widgets.get(placed.entity),
            self.easel.screen.0,
            placed.visible(),
        );
        let top_left = rect.corner.with_y(rect.top_right().y) * screen.scale + screen.low;
        let mut node = AccessNode {
            id: self.id_of(placed),
            label: said(self.name_of(placed.entity)),
            description: self
                .easel
                .widgets
                .tooltips
                .get(placed.entity)
                .map(|it| said(it.saying()))
                .unwrap_or_default(),
            is_disabled: placed.is_disabled,
            is_focusable: placed.is_interactive,
            bounds: [
                top_left.with_y(screen.window.y - top_left.y),
                rect.size * screen.scale,
            ],
            ..AccessNode::default()
        };
        match widget {
            Widget::Bar(bar) => node.range = Some([bar.value, 0.0, bar.max]),
            Widget::Slider(slider) => node.range = Some([slider.value, slider.min, slider.max]),
            Widget::Toggle(toggle) => node.is_on = Some(toggle.on),
            Widget::Radio(radio) => node.is_on = Some(radio.on),
            Widget::DropDown(own) => {
                let open = self.attention.players[0]
                    .hand
                    .and_then(|it| it.open)
                    .filter(|it| it.drop_down == placed.entity);
                node.value = own
                    .options
                    .get(open.map_or(own.selected, |it| it.highlighted))
                    .map(|it| said(it.into()));
            }
            Widget::Tabs(tabs) => {
                node.value = tabs.titles.get(tabs.selected).map(|it| said(it.into()))
            }
            Widget::TextField(field) => node.value = Some(shown_text(field, None).string),
            Widget::Rebind(rebind) => {
                node.value = self
                    .easel
                    .bindings
                    .keys(rebind.player, &rebind.action)
                    .first()
                    .map(ToString::to_string);
                node.label = Some(node.label)
                    .filter(|it| !it.is_empty())
                    .unwrap_or_else(|| rebind.action.clone());
            }
            _ => {}
        }
        node.role = match widget {
            Widget::Box | Widget::Panel => AccessRole::Group,
            Widget::Label(_) => AccessRole::Label,
            Widget::Image(_) => AccessRole::Image,
            Widget::Bar(_) => AccessRole::Bar,
            Widget::Button(_) | Widget::Rebind(_) => AccessRole::Button,
            Widget::Toggle(_) => AccessRole::Toggle,
            Widget::Radio(_) => AccessRole::Radio,
            Widget::Slider(_) => AccessRole::Slider,
            Widget::DropDown(_) => AccessRole::DropDown,
            Widget::Tabs(_) => AccessRole::Tabs,
            Widget::List(_) => AccessRole::List,
            Widget::TextField(field) if field.secret => AccessRole::Password,
            Widget::TextField(_) => AccessRole::TextField,
            Widget::Menu(_) | Widget::Dialog(_) => AccessRole::Dialog,
        };
        node
    }
}

/// As input, a request reaches a widget of either world, and is recorded.
pub(crate) fn serve_requests(
    reader: Option<ResMut<ScreenReader>>,
    screen: Option<Res<LocalScreen>>,
    mut controls: ResMut<Controls>,
) {
    let Some((mut reader, screen)) = reader.zip(screen.map(|it| it.0)) else {
        return;
    };
    for (id, request) in std::mem::take(&mut reader.requests) {
        let Some(&AccessNode {
            bounds: [top_left, size],
            role,
            ..
        }) = reader.nodes.iter().find(|it| it.id == id)
        else {
            continue;
        };
        // A slider's caption is at its start, so this is no part of its track.
        let inside = top_left + size.min(Vec2::splat(4.0));
        controls.point_at_screen(
            inside.with_y(screen.window.y - inside.y) / screen.display_scale,
            screen.window / screen.display_scale,
        );
        let key = match request {
            AccessRequest::Focus
                if !matches!(role, AccessRole::TextField | AccessRole::Password) =>
            {
                continue;
            }
            AccessRequest::Focus | AccessRequest::Click => Key::MouseLeft,
            AccessRequest::Increase => Key::Right,
            AccessRequest::Decrease => Key::Left,
        };
        controls.press(key);
        controls.release(key);
    }
}
