//! What the keyboard and gamepads do to widgets.

use glam::Vec2;
use quadrille_input::Key;

use super::hand::{Turn, UiChange};
use quadrille_widgets::layout::PlacedWidget;
use quadrille_widgets::style::ROW_HEIGHT;
use quadrille_widgets::widgets::{Widget, WidgetKind};

const DIRECTIONS: [(Vec2, [Key; 4]); 4] = [
    (Vec2::Y, [Key::Up, Key::W, Key::PadUp, Key::LeftStickUp]),
    (
        Vec2::NEG_Y,
        [Key::Down, Key::S, Key::PadDown, Key::LeftStickDown],
    ),
    (
        Vec2::NEG_X,
        [Key::Left, Key::A, Key::PadLeft, Key::LeftStickLeft],
    ),
    (
        Vec2::X,
        [Key::Right, Key::D, Key::PadRight, Key::LeftStickRight],
    ),
];
const ACCEPT: [Key; 4] = [Key::Enter, Key::NumpadEnter, Key::Space, Key::PadSouth];
const BACK: [Key; 2] = [Key::Escape, Key::PadEast];
/// For what is a button too, on which accepting is a click.
const PICK_UP: [Key; 2] = [Key::X, Key::PadWest];
const TURN_TAB: [[Key; 2]; 2] = [[Key::Q, Key::PadLeftBumper], [Key::E, Key::PadRightBumper]];
const TURN_PAGE: [[Key; 2]; 2] = [
    [Key::PageUp, Key::PadLeftTrigger],
    [Key::PageDown, Key::PadRightTrigger],
];

/// The seconds until a held key repeats, and between repeats.
const REPEAT: [f64; 2] = [0.4, 0.1];

impl<'a> Turn<'a> {
    pub(super) fn use_keys(&mut self) {
        let direction = self.direction();
        self.is_used |= direction.is_some();
        if let Some(open) = self.hand.open {
            if let Some(direction) = direction {
                self.highlight(
                    open.highlighted
                        .saturating_add_signed(-direction.y as isize),
                );
            } else if self.is_pressed(&ACCEPT) || self.is_pressed(&BACK) {
                (self.hand.open, self.is_used) = (None, true);
                if self.is_pressed(&ACCEPT) {
                    self.act(UiChange::Choose(open.drop_down, open.highlighted));
                }
            }
            return;
        }
        if self.hand.carried.is_some() && self.is_pressed(&BACK) {
            return self.put_down(None);
        }
        self.move_focus(direction);
        let has_shortcut_pressed = |it: &&PlacedWidget| {
            let by_action = || {
                self.widgets
                    .shortcuts
                    .get(it.entity)
                    .is_some_and(|it| (self.presses_action)(&it.0))
            };
            matches!(self.widgets.get(it.entity), Widget::Button(button) if self.is_pressed(&button.keys) || by_action())
        };
        let pressed = self.focus.interactive().rfind(has_shortcut_pressed);
        if let Some(button) = pressed {
            return self.activate(button);
        }
        if let Some(current) = self.focus.current.filter(|_| self.focus.scope.is_some()) {
            self.turn_tabs_and_pages(current);
            self.work_focused(current, direction);
        }
    }

    /// The direction that was pressed or repeats now. A key that was held before the menu opened does not repeat.
    fn direction(&mut self) -> Option<Vec2> {
        let (passed, rate) = self.ticks;
        let pressed = DIRECTIONS.iter().position(|it| self.is_pressed(&it.1));
        let goes_on = |(direction, ticks): (usize, u32)| {
            let is_held = DIRECTIONS
                .get(direction)?
                .1
                .iter()
                .any(|&key| self.input.held(key));
            is_held.then_some((direction, ticks.saturating_add(passed)))
        };
        let is_wanted = self.focus.scope.is_some() || self.hand.open.is_some();
        self.hand.held = (pressed
            .map(|it| (it, 0))
            .or(self.hand.held.and_then(goes_on)))
        .filter(|_| is_wanted);
        let (direction, ticks) = self.hand.held?;
        let [wait, period] = REPEAT.map(|seconds| ((seconds * rate).round() as u32).max(1));
        let repeats = passed > 0 && ticks >= wait && (ticks - wait) % period < passed;
        (pressed.is_some() || repeats).then_some(DIRECTIONS[direction].0)
    }

    fn move_focus(&mut self, direction: Option<Vec2>) {
        let Some(current) = self.focus.current else {
            return;
        };
        let is_shifted = self.input.held(Key::ShiftLeft) || self.input.held(Key::ShiftRight);
        let next = match direction {
            None if self.is_local && self.input.pressed(Key::Tab) && self.focus.scope.is_some() => {
                self.focus.in_order(!is_shifted)
            }
            None => None,
            Some(direction)
                if direction.y == 0.0
                    && matches!(current.kind, WidgetKind::Slider | WidgetKind::Tabs) =>
            {
                None
            }
            Some(direction)
                if self.scroll_by(current, direction * 2.0 * ROW_HEIGHT * current.unit) =>
            {
                None
            }
            Some(direction) if self.focus.is_only_rows() => self
                .focus
                .in_order(direction.y < 0.0)
                .filter(|_| direction.x == 0.0),
            Some(direction) => self.focus.towards(direction),
        };
        if let Some(next) = next {
            (self.focus.current, self.is_used) = (Some(next), true);
            let scrolls = self.focus.scrolls_to_show(next).into_iter();
            self.changes
                .extend(scrolls.map(|(scroller, offset)| UiChange::ScrollTo(scroller, offset)));
        }
    }

    /// Scrolls towards a direction of the screen. Returns whether there was any further to go.
    fn scroll_by(&mut self, scroller: &PlacedWidget, by: Vec2) -> bool {
        let before = self.changes.len();
        self.scroll(
            scroller,
            scroller.scrolled + by * scroller.scroll_direction(),
        );
        self.changes.len() > before
    }

    fn turn_tabs_and_pages(&mut self, current: &'a PlacedWidget) {
        let turn = |[back, on]: [[Key; 2]; 2]| {
            i8::from(self.is_pressed(&on)) - i8::from(self.is_pressed(&back))
        };
        let (tab, page) = (turn(TURN_TAB), turn(TURN_PAGE));
        let tabs = self
            .focus
            .interactive()
            .find(|it| tab != 0 && it.kind == WidgetKind::Tabs);
        if let Some(tabs) = tabs {
            self.turn_tab(tabs, tab.into());
            self.focus.current = Some(tabs);
        }
        let scroller = current.scroller.map_or(current, |it| &self.focus.all[it]);
        let by = Vec2::NEG_Y * f32::from(page) * scroller.rect.size.y / scroller.zoom * 0.9;
        if page != 0 && self.scroll_by(scroller, by) {
            // The focus stays where it is on the screen, as near as there is anything.
            let goal = current.rect.middle() + by * scroller.zoom;
            let beside = self
                .focus
                .focusable()
                .filter(|it| it.scroller == current.scroller && it.scroller.is_some());
            let distance = |it: &PlacedWidget| it.rect.middle().distance(goal);
            self.focus.current = beside
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                .or(Some(current));
        }
    }

    fn turn_tab(&mut self, placed: &PlacedWidget, by: isize) {
        if let Widget::Tabs(tabs) = self.widgets.get(placed.entity)
            && let count @ 2.. = tabs.titles.len()
        {
            let next = (tabs.selected.min(count - 1) + count).saturating_add_signed(by) % count;
            self.act(UiChange::Choose(placed.entity, next));
        }
    }

    fn work_focused(&mut self, current: &PlacedWidget, direction: Option<Vec2>) {
        let sideways = direction.map_or(0.0, |it| if current.is_mirrored { -it.x } else { it.x });
        let (accepts, picks_up) = (self.is_pressed(&ACCEPT), self.is_pressed(&PICK_UP));
        match self.widgets.get(current.entity) {
            _ if self.hand.carried.is_some() && (accepts || picks_up) => {
                self.put_down(self.focus.current)
            }
            Widget::Slider(slider) if sideways != 0.0 => {
                self.adjust(current, slider, slider.nudged(sideways))
            }
            Widget::Tabs(_) if sideways != 0.0 => self.turn_tab(current, sideways as isize),
            Widget::TextField(_) if self.input.pressed(Key::PadSouth) => {
                self.act(UiChange::Keyboard(current.entity))
            }
            _ if current.is_draggable
                && (picks_up || accepts && current.kind != WidgetKind::Button) =>
            {
                (self.hand.carried, self.is_used) = (Some(current.entity), true);
            }
            _ if accepts => self.activate(current),
            _ => {}
        }
    }
}
