//! What the mouse and a finger do to widgets.

use glam::Vec2;
use quadrille_input::Key;

use super::hand::{Press, Turn, UiChange};
use quadrille_widgets::layout::PlacedWidget;
use quadrille_widgets::style::ROW_HEIGHT;
use quadrille_widgets::widgets::{Widget, WidgetKind};

/// A pointer that moves this far while it is down drags, and does not click.
const SLOP: f32 = 8.0;
/// How many rows a line of the wheel scrolls.
const WHEEL_ROWS: f32 = 1.5;

impl Turn<'_> {
    pub(super) fn use_pointer(&mut self) {
        let (is_click, is_held) = (
            self.input.pressed(Key::MouseLeft),
            self.input.held(Key::MouseLeft),
        );
        let now = self.pointer.zip(self.input.view());
        // A menu or a window that opens or is resized under the pointer has not moved it.
        let has_moved = (std::mem::replace(&mut self.hand.pointer, now).zip(now))
            .is_some_and(|((was, old_view), (is, view))| was != is && old_view == view);
        self.hand.dragged.take_if(|_| is_click || !is_held);
        let Some(pointer) = self.pointer else {
            if self.hand.press.take().is_some() {
                self.hand.carried = None;
            }
            return;
        };
        let is_up = !is_held || self.input.released(Key::MouseLeft);
        if self.hand.open.is_some() {
            return self.point_in_popup(pointer, has_moved, is_click, is_up);
        }
        let target = match self.hand.dragged {
            Some(dragged) => self.focus.find(dragged),
            None => self.focus.under(pointer),
        };
        // A pointer at rest must not fight the keys for the focus, nor one that passes take it from typing.
        let is_field = |it: &PlacedWidget| it.kind == WidgetKind::TextField;
        let passes = has_moved
            && self.hand.press.is_none()
            && !self.focus.current.into_iter().chain(target).any(is_field);
        let may_focus = |it: &&PlacedWidget| {
            if self.focus.scope.is_some() {
                it.takes_focus
            } else {
                is_field(it)
            }
        };
        if let Some(target) = target.filter(may_focus).filter(|_| is_click || passes) {
            self.focus.current = Some(target);
        } else if is_click && self.focus.scope.is_none() {
            (self.focus.current, self.hand.focus) = (None, Vec::new());
        }
        self.turn_wheel(pointer);
        if is_click {
            self.go_down(pointer, target);
        }
        if let Some(target) = target.filter(|_| self.hand.dragged.is_some()) {
            self.drag_in(target, pointer, is_click);
        }
        self.follow_press(pointer, target, is_up);
    }

    fn turn_wheel(&mut self, pointer: Vec2) {
        let wheel = self.input.wheel();
        if let Some(scroller) = self
            .focus
            .scroller_under(pointer)
            .filter(|_| wheel != Vec2::ZERO)
        {
            let wheel = if scroller.overflow.y == 0.0 {
                Vec2::X * (wheel.x + wheel.y)
            } else {
                wheel
            };
            self.scroll(
                scroller,
                scroller.scrolled - wheel * WHEEL_ROWS * ROW_HEIGHT * scroller.unit,
            );
        }
    }

    pub(super) fn scroll(&mut self, scroller: &PlacedWidget, offset: Vec2) {
        let offset = offset.max(Vec2::ZERO).min(scroller.overflow);
        self.changes.extend(
            (offset != scroller.scrolled).then_some(UiChange::ScrollTo(scroller.entity, offset)),
        );
        self.is_used = true;
    }

    fn go_down(&mut self, pointer: Vec2, target: Option<&PlacedWidget>) {
        self.is_used |= self.focus.hit(pointer).is_some();
        if self.hand.carried.is_some() {
            return self.put_down(self.focus.hit(pointer));
        }
        let scroller = self.focus.scroller_under(pointer);
        let mut press = Press {
            target: target.map(|it| it.entity),
            at: pointer,
            scroller: scroller.map(|it| (it.entity, it.scrolled, -it.scroll_direction() / it.zoom)),
            has_moved: false,
        };
        let thumb = |axis| {
            scroller?
                .thumb(axis)
                .filter(|it| it.0.contains(pointer))
                .map(|it| (axis, it.1))
        };
        if let Some((scroller, (axis, travel))) = scroller.zip(thumb(0).or(thumb(1))) {
            let rate = scroller.scroll_direction() * Vec2::AXES[axis] * scroller.overflow
                / travel.max(1.0);
            press = Press {
                target: None,
                scroller: Some((scroller.entity, scroller.scrolled, rate)),
                has_moved: true,
                ..press
            };
        }
        let target = target.filter(|_| press.target.is_some());
        match target.map(|it| (it, self.widgets.get(it.entity))) {
            Some((target, widget @ Widget::Slider(_))) => {
                let (start, end) = target.track(!widget.saying().is_empty());
                let inset = target.rect.size.y * 0.45;
                let is_on_track = if start <= end || !target.is_mirrored {
                    pointer.x >= start - inset
                } else {
                    pointer.x <= start + inset
                };
                self.hand.dragged = is_on_track.then_some(target.entity);
                self.hand.press = Some(press).filter(|_| !is_on_track && scroller.is_some());
            }
            // A browser has the phone's own keyboard.
            Some((target, Widget::TextField(_)))
                if self.is_touch && cfg!(not(target_family = "wasm")) =>
            {
                self.act(UiChange::Keyboard(target.entity));
            }
            Some((target, Widget::TextField(_))) => self.hand.dragged = Some(target.entity),
            // In the simulation the press is the click, unless it might become a drag.
            Some((target, _)) if !self.is_local && scroller.is_none() && !target.is_draggable => {
                self.click(target, pointer)
            }
            _ => self.hand.press = Some(press).filter(|_| target.or(scroller).is_some()),
        }
    }

    fn drag_in(&mut self, target: &PlacedWidget, pointer: Vec2, is_click: bool) {
        match self.widgets.get(target.entity) {
            widget @ Widget::Slider(slider) => {
                let (start, end) = target.track(!widget.saying().is_empty());
                self.adjust(
                    target,
                    slider,
                    slider.value_at((pointer.x - start) / (end - start)),
                );
            }
            _ => {
                let extends = !is_click
                    || self.input.held(Key::ShiftLeft)
                    || self.input.held(Key::ShiftRight);
                self.act(UiChange::Point(pointer.x, extends));
            }
        }
    }

    fn follow_press(&mut self, pointer: Vec2, under: Option<&PlacedWidget>, is_up: bool) {
        let Some(mut press) = self.hand.press.take() else {
            return;
        };
        let (moved, target) = (
            pointer - press.at,
            press.target.and_then(|it| self.focus.find(it)),
        );
        let scroller = press
            .scroller
            .and_then(|it| self.focus.all.iter().find(|placed| placed.entity == it.0));
        if !press.has_moved && moved.length() > SLOP {
            // A finger that sets off along a list scrolls it, and one that sets off across it takes an item out.
            let axis = usize::from(moved.y.abs() > moved.x.abs());
            let scrolls = self.is_touch && scroller.is_some_and(|it| it.overflow[axis] > 0.0);
            self.hand.carried = target
                .filter(|it| it.is_draggable && !scrolls)
                .map(|it| it.entity);
            press.has_moved = self.hand.carried.is_some() || scroller.is_some();
        }
        if let Some((scroller, (_, start, rate))) = scroller
            .zip(press.scroller)
            .filter(|_| press.has_moved && self.hand.carried.is_none())
        {
            self.scroll(scroller, start + moved * rate);
        }
        if !is_up {
            self.hand.press = Some(press);
        } else if self.hand.carried.is_some() {
            self.put_down(self.focus.hit(pointer));
        } else if let Some(target) =
            under.filter(|it| !press.has_moved && press.target == Some(it.entity))
        {
            self.click(target, pointer);
        }
    }

    fn click(&mut self, target: &PlacedWidget, pointer: Vec2) {
        let Widget::Tabs(tabs) = self.widgets.get(target.entity) else {
            return self.activate(target);
        };
        let count = tabs.titles.len();
        if let Some(tab) =
            (0..count).find(|&it| it != tabs.selected && target.tab(it, count).contains(pointer))
        {
            self.act(UiChange::Choose(target.entity, tab));
        }
    }

    fn point_in_popup(&mut self, pointer: Vec2, has_moved: bool, is_click: bool, is_up: bool) {
        let Some((mut open, (popup, count))) = self
            .hand
            .open
            .and_then(|it| Some((it, self.focus.popup(it.drop_down, self.widgets, self.view)?)))
        else {
            return self.hand.open = None;
        };
        self.is_used = true;
        let within = |first: f32| (first.round() as usize).min(count - popup.shown);
        let wheel = self.input.wheel().y;
        open.first = within(open.first as f32 - wheel.abs().ceil().copysign(wheel));
        if is_click && !popup.rect.contains(pointer) {
            return self.hand.open = None;
        } else if is_click {
            let scroller = Some((
                open.drop_down,
                Vec2::Y * open.first as f32,
                Vec2::Y / popup.row_height,
            ));
            self.hand.press = Some(Press {
                target: None,
                at: pointer,
                scroller,
                has_moved: false,
            });
        }
        if let Some(Press {
            at,
            scroller: Some((_, start, rate)),
            has_moved,
            ..
        }) = &mut self.hand.press
        {
            *has_moved |= count > popup.shown && (pointer - *at).length() > SLOP;
            open.first = within((*start + (pointer - *at) * *rate).y);
        }
        let option = popup.row_at(pointer).map(|row| open.first + row);
        open.highlighted = option
            .filter(|_| has_moved || is_click)
            .unwrap_or(open.highlighted);
        self.hand.open = Some(open);
        if let Some((press, option)) = self.hand.press.take_if(|_| is_up).zip(option)
            && !press.has_moved
        {
            self.hand.open = None;
            self.act(UiChange::Choose(open.drop_down, option));
        }
    }
}
