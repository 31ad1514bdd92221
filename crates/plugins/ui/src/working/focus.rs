//! Which widgets a player can work just now, which of them has their focus, and which is next in each direction.

use glam::{Vec2, vec2};
use quadrille_ecs::Entity;

use quadrille_widgets::layout::{PlacedWidget, Popup, UiRect};
use quadrille_widgets::widgets::{Widget, WidgetKind, Widgets};

pub(crate) struct Focus<'a> {
    pub all: &'a [PlacedWidget],
    player: usize,
    /// The place in `all` of the frontmost menu or dialog that is theirs to work.
    pub scope: Option<usize>,
    pub current: Option<&'a PlacedWidget>,
}

impl<'a> Focus<'a> {
    /// `kept` is what the player's `Hand` remembers.
    pub fn of(all: &'a [PlacedWidget], widgets: &Widgets, player: usize, kept: &[Entity]) -> Self {
        let scope = all
            .iter()
            .rposition(|it| it.kind.is_modal() && it.player.is_none_or(|only| only == player));
        let mut focus = Self {
            all,
            player,
            scope,
            current: None,
        };
        let own = kept
            .iter()
            .find_map(|&it| focus.find(it))
            .map(|it| focus.nearest_in_sight(it));
        // Outside a menu or a dialog the keys are the game's, unless the player has clicked a text field.
        focus.current = match scope.map(|it| widgets.get(all[it].entity)) {
            None => own.filter(|it| it.kind == WidgetKind::TextField),
            Some(Widget::Menu(menu)) if own.is_none() => {
                let from = |first| focus.focusable().find(|it| it.row >= Some(first));
                let first = focus.focusable().next().filter(|_| menu.selected == 0);
                first.or(from(menu.selected)).or(focus.focusable().next())
            }
            Some(_) => own.or(focus.focusable().find(|it| !it.visible().is_empty())),
        };
        focus
    }

    /// The widget itself, unless it is a row that its list has scrolled away.
    fn nearest_in_sight(&self, own: &'a PlacedWidget) -> &'a PlacedWidget {
        let is_lost = own.visible().is_empty()
            && own
                .scroller
                .is_some_and(|it| self.all[it].kind == WidgetKind::List);
        let others = self
            .focusable()
            .filter(|it| is_lost && it.scroller == own.scroller && !it.visible().is_empty());
        let distance = |it: &PlacedWidget| it.rect.middle().distance(own.rect.middle());
        others
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(own)
    }

    fn is_theirs(&self, placed: &PlacedWidget) -> bool {
        placed.scope == self.scope && placed.player.is_none_or(|only| only == self.player)
    }

    /// From back to front.
    pub fn interactive(&self) -> impl DoubleEndedIterator<Item = &'a PlacedWidget> + Clone {
        self.all
            .iter()
            .filter(|it| it.is_interactive && self.is_theirs(it))
    }

    pub fn focusable(&self) -> impl DoubleEndedIterator<Item = &'a PlacedWidget> + Clone {
        self.interactive().filter(|it| it.takes_focus)
    }

    pub fn find(&self, entity: Entity) -> Option<&'a PlacedWidget> {
        self.interactive().find(|it| it.entity == entity)
    }

    /// A widget and those that it is in.
    pub fn outward(
        &self,
        from: &'a PlacedWidget,
    ) -> impl Iterator<Item = &'a PlacedWidget> + use<'a> {
        let all = self.all;
        std::iter::successors(Some(from), move |it| it.parent.map(|parent| &all[parent]))
    }

    /// The frontmost widget at a point that a click does not pass through.
    pub fn hit(&self, point: Vec2) -> Option<&'a PlacedWidget> {
        let is_solid = |it: &PlacedWidget| {
            let is_face = it.is_interactive && it.face().contains(point);
            is_face
                || it.scrolls
                || it.kind == WidgetKind::Panel
                || it.is_disabled && it.kind != WidgetKind::Button
        };
        self.all
            .iter()
            .rfind(|it| it.contains(point) && self.is_theirs(it) && is_solid(it))
    }

    /// The widget that a click at a point works.
    pub fn under(&self, point: Vec2) -> Option<&'a PlacedWidget> {
        self.outward(self.hit(point)?)
            .find(|it| it.is_interactive && it.scope == self.scope && it.face().contains(point))
    }

    /// The innermost widget at a point that can scroll.
    pub fn scroller_under(&self, point: Vec2) -> Option<&'a PlacedWidget> {
        self.outward(self.hit(point)?)
            .find(|it| it.overflow != Vec2::ZERO)
    }

    /// That widget, or the nearest that it is in, if it takes what is dragged.
    pub fn drop_target(
        &self,
        from: &'a PlacedWidget,
        dragged: Entity,
        widgets: &Widgets,
    ) -> Option<&'a PlacedWidget> {
        let kind = widgets.extras(dragged).draggable?;
        let takes = |it: &PlacedWidget| {
            widgets
                .extras(it.entity)
                .drop_target
                .is_some_and(|own| own.is_empty() || own == kind)
        };
        let mut outward = self
            .outward(from)
            .filter(|it| it.entity != dragged && !it.is_disabled);
        outward.find(|it| takes(it))
    }

    /// Where a drop-down's list goes, and how many options it has.
    pub fn popup(
        &self,
        drop_down: Entity,
        widgets: &Widgets,
        view: Vec2,
    ) -> Option<(Popup, usize)> {
        let Widget::DropDown(own) = widgets.get(drop_down) else {
            return None;
        };
        let field = self
            .find(drop_down)?
            .field(!widgets.get(drop_down).saying().is_empty());
        (!own.options.is_empty())
            .then(|| (Popup::of(field, own.options.len(), view), own.options.len()))
    }

    /// Whether all that can have the focus is a menu's rows.
    pub fn is_only_rows(&self) -> bool {
        self.focusable().all(|it| it.row.is_some())
    }

    /// The next or the one before, in the order written, going round at the ends.
    pub fn in_order(&self, is_after: bool) -> Option<&'a PlacedWidget> {
        let (now, mut all) = (self.current?.entity, self.focusable());
        match is_after {
            true => all
                .clone()
                .skip_while(|it| it.entity != now)
                .nth(1)
                .or(all.next()),
            false => all
                .clone()
                .rev()
                .skip_while(|it| it.entity != now)
                .nth(1)
                .or(all.next_back()),
        }
    }

    /// The nearest in a direction along an axis. Going up or down, past the last is the first.
    pub fn towards(&self, direction: Vec2) -> Option<&'a PlacedWidget> {
        let now = self.current?;
        let (from, across) = (now.face(), direction.perp().abs());
        // How far ahead of this one it is, and how far to one side.
        let distances = |other: UiRect| {
            let (between, reach) = (
                other.middle() - from.middle(),
                (other.size + from.size) / 2.0,
            );
            let aside = between.dot(across).abs();
            let ahead = between.dot(direction) - reach.dot(direction.abs());
            vec2(
                ahead,
                (aside - reach.dot(across)).max(0.0) * 4.0 + aside * 0.05,
            )
        };
        let is_in_reach = |it: &&PlacedWidget| {
            it.entity != now.entity && (it.scroller == now.scroller || !it.visible().is_empty())
        };
        let others = self
            .focusable()
            .filter(is_in_reach)
            .map(|it| (it, distances(it.face())));
        let cost = |it: &(&PlacedWidget, Vec2)| it.1.element_sum();
        let ahead = others.clone().filter(|it| it.1.x > -1.0);
        let best = |all: &mut dyn Iterator<Item = _>| {
            all.min_by(|a, b| cost(a).total_cmp(&cost(b)))
                .map(|it| it.0)
        };
        // What has scrolled out of view lies under other things, and still comes before them.
        let mut in_scroller = ahead
            .clone()
            .filter(|it| now.scroller.is_some() && it.0.scroller == now.scroller);
        let is_in_list = now
            .scroller
            .is_some_and(|it| self.all[it].kind == WidgetKind::List);
        let mut round = others.filter(|_| direction.x == 0.0 && !is_in_list);
        best(&mut in_scroller)
            .or_else(|| best(&mut { ahead }))
            .or_else(|| best(&mut round))
    }

    /// How far each widget that scrolls must have, for this one to be in view.
    pub fn scrolls_to_show(&self, placed: &PlacedWidget) -> Vec<(Entity, Vec2)> {
        let (mut rect, mut next, mut scrolls) = (placed.face(), placed.scroller, Vec::new());
        while let Some(scroller) = next.map(|it| &self.all[it]) {
            let (past_end, before_start) = (
                rect.top_right() - scroller.rect.top_right(),
                rect.corner - scroller.rect.corner,
            );
            let by = past_end.max(Vec2::ZERO) + before_start.min(Vec2::ZERO);
            let offset = (scroller.scrolled + by * scroller.scroll_direction() / scroller.zoom)
                .max(Vec2::ZERO)
                .min(scroller.overflow);
            scrolls.extend((offset != scroller.scrolled).then_some((scroller.entity, offset)));
            (rect.corner, next) = (rect.corner - by, scroller.scroller);
        }
        scrolls
    }
}
