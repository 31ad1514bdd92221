//! Which widgets the players can work just now.

use glam::Vec2;
use quadrille_ecs::Entity;

use crate::layout::{Placed, Widget};

pub(crate) struct Reach<'a> {
    /// The frontmost menu.
    pub menu: Option<Entity>,
    /// What can be worked in that menu, or with none, anywhere. From back to front.
    pub widgets: Vec<Placed<'a>>,
    pub selected: Option<Placed<'a>>,
}

impl<'a> Reach<'a> {
    pub fn among(all: &[Placed<'a>]) -> Self {
        let front = all.iter().rev().find_map(|it| match it.widget {
            Widget::Menu(menu) => Some((it.entity, menu.selected)),
            _ => None,
        });
        let menu = front.map(|front| front.0);
        let widgets = all.iter().filter(|it| it.menu == menu);
        let widgets = Vec::from_iter(widgets.filter(|it| it.widget.can_be_worked()).copied());
        let from = |first| widgets.iter().find(|it| it.row >= Some(first)).copied();
        let selected = front.and_then(|front| from(front.1).or_else(|| from(0)));
        Self {
            menu,
            widgets,
            selected,
        }
    }

    pub fn under(&self, pointer: Vec2) -> Option<Placed<'a>> {
        self.widgets
            .iter()
            .rfind(|it| it.contains(pointer))
            .copied()
    }

    /// The row after or before the selected one, going round at the ends.
    pub fn beside_selected(&self, is_after: bool) -> Option<Placed<'a>> {
        let now = self.selected?.row;
        let mut rows = self.widgets.iter().filter(|it| it.row.is_some()).copied();
        match is_after {
            true => rows.clone().find(|it| it.row > now).or(rows.next()),
            false => rows.clone().rfind(|it| it.row < now).or(rows.next_back()),
        }
    }
}
