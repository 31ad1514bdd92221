//! Input focus: which widgets take input just now, and which of them is selected.

use glam::Vec2;
use quadrille_ecs::Entity;

use crate::layout::{PlacedWidget, Widget};

pub(crate) struct Focus<'a> {
    /// The frontmost menu.
    pub menu: Option<Entity>,
    /// The interactive widgets in that menu, or with no menu all of them. From back to front.
    pub widgets: Vec<PlacedWidget<'a>>,
    pub selected: Option<PlacedWidget<'a>>,
}

impl<'a> Focus<'a> {
    pub fn among(all: &[PlacedWidget<'a>]) -> Self {
        let front = all.iter().rev().find_map(|it| match it.widget {
            Widget::Menu(menu) => Some((it.entity, menu.selected)),
            _ => None,
        });
        let menu = front.map(|front| front.0);
        let widgets = all.iter().filter(|it| it.menu == menu);
        let widgets = Vec::from_iter(widgets.filter(|it| it.widget.is_interactive()).copied());
        let from = |first| widgets.iter().find(|it| it.row >= Some(first)).copied();
        let selected = front.and_then(|front| from(front.1).or_else(|| from(0)));
        Self {
            menu,
            widgets,
            selected,
        }
    }

    pub fn under(&self, pointer: Vec2) -> Option<PlacedWidget<'a>> {
        self.widgets
            .iter()
            .rfind(|it| it.contains(pointer))
            .copied()
    }

    /// The row after or before the selected one, going round at the ends.
    pub fn beside_selected(&self, is_after: bool) -> Option<PlacedWidget<'a>> {
        let now = self.selected?.row;
        let mut rows = self.widgets.iter().filter(|it| it.row.is_some()).copied();
        match is_after {
            true => rows.clone().find(|it| it.row > now).or(rows.next()),
            false => rows.clone().rfind(|it| it.row < now).or(rows.next_back()),
        }
    }
}
