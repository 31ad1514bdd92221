//! Draws the widgets, in screen space.

mod access;
mod attention;
mod brush;
mod faces;
mod overlays;

use std::ops::Range;

use glam::Vec2;
use quadrille_draw::{Draw, DrawState, LocalScreen, Reveal, TextMeasure, Tint, Tracks};
use quadrille_draw_list::{Color, Depth, tinted};
use quadrille_ecs::prelude::*;
use quadrille_effects::Opacity;
use quadrille_input::{Bindings, Input};
use quadrille_language::Language;
use quadrille_local::Simulation;
use quadrille_runtime::{FrameTime, Time};
use quadrille_space::{Position, Scale};
use quadrille_window::ScreenReader;

pub(crate) use self::access::serve_requests;
use self::attention::Attention;
pub(crate) use self::attention::Fades;
use self::brush::UiBrush;
use crate::shared::UiShared;
use crate::working::{FieldEditing, LocalUi, TickLayouts, TickUi};
use quadrille_widgets::layout::{PlacedWidget, UiRect};
use quadrille_widgets::style::{Look, Theme};
use quadrille_widgets::widgets::{Dock, WidgetKind, Widgets};

type TrackingWidget = (With<Tracks>, With<Dock>);
type Looks = (
    Option<&'static Color>,
    Option<&'static Tint>,
    Option<&'static Opacity>,
    Option<&'static Reveal>,
);

/// What drawing a widget takes, in either world.
#[derive(SystemParam)]
pub(crate) struct Easel<'w> {
    widgets: Widgets<'w>,
    looks: Query<'w, Looks>,
    motions: Query<'w, (Option<&'static Position>, Option<&'static Scale>), Without<Tracks>>,
    shared: Res<'w, UiShared>,
    bindings: Res<'w, Bindings>,
    language: Res<'w, Language>,
    measure: Res<'w, TextMeasure>,
    screen: Res<'w, LocalScreen>,
}

/// One world's widgets in one picture.
struct UiPicture<'a> {
    easel: &'a Easel<'a>,
    theme: Theme,
    all: &'a [PlacedWidget],
    attention: &'a Attention<'a>,
    editing: Option<&'a FieldEditing>,
    is_local: bool,
    /// The seconds for which no player has done anything, as far as that is known.
    rest: f64,
}

/// What a widget passes on to those in it.
#[derive(Clone, Copy)]
struct Inherited {
    tint: Color,
    /// A point is drawn at itself times the scale, plus the shift.
    scale: f32,
    shift: Vec2,
}

impl Inherited {
    const NOTHING: Self = Self {
        tint: Color::WHITE,
        scale: 1.0,
        shift: Vec2::ZERO,
    };

    fn moved(self, rect: UiRect) -> UiRect {
        UiRect::new(
            rect.corner * self.scale + self.shift,
            rect.size * self.scale,
        )
    }

    /// Grows about a point, and then moves.
    fn transformed(self, about: Vec2, scale: f32, by: Vec2) -> Self {
        Self {
            scale: self.scale * scale,
            shift: self.shift + (about * (1.0 - scale) + by) * self.scale,
            ..self
        }
    }
}

pub(crate) fn paint_simulated(
    (mut draw, easel): (Draw, Easel),
    (theme, layouts, shown, input): (
        Option<Res<Theme>>,
        Res<TickLayouts>,
        Res<TickUi>,
        Res<Input>,
    ),
    (mut fades, time, mut reader): (ResMut<Fades>, Res<FrameTime>, Option<ResMut<ScreenReader>>),
) {
    if let Some(reader) = &mut reader {
        (reader.nodes, reader.focus) = (Vec::new(), None);
    }
    if easel.widgets.docks.is_empty() {
        return;
    }
    let theme = theme.as_deref().copied().unwrap_or_default();
    layouts.with(&easel.widgets, draw.view(), theme, |arrangement| {
        let pointers = input.players().iter().map(|it| it.screen_pointer());
        let attention = Attention::of(
            &arrangement.placed,
            &easel.widgets,
            &shown.hands,
            pointers.collect(),
        );
        let picture = UiPicture {
            easel: &easel,
            theme,
            all: &arrangement.placed,
            attention: &attention,
            editing: None,
            is_local: false,
            rest: 0.0,
        };
        picture.paint(&mut draw, &mut fades, time.elapsed(), reader.as_deref_mut());
    });
}

pub(crate) fn paint_local(
    (mut draw, easel): (Draw, Easel),
    (simulation, ui): (Res<Simulation>, Res<LocalUi>),
    (mut fades, time, mut reader): (ResMut<Fades>, Res<Time>, Option<ResMut<ScreenReader>>),
) {
    let pointers = ui.hands.iter().map(|hand| hand.pointer.map(|it| it.0));
    let attention = Attention::of(
        &ui.arrangement.placed,
        &easel.widgets,
        &ui.hands,
        pointers.collect(),
    );
    let theme = simulation.find_resource().copied().unwrap_or_default();
    let picture = UiPicture {
        easel: &easel,
        theme,
        all: &ui.arrangement.placed,
        attention: &attention,
        editing: ui.editing.as_ref(),
        is_local: true,
        rest: time.elapsed() - ui.last_input,
    };
    picture.paint(&mut draw, &mut fades, time.elapsed(), reader.as_deref_mut());
}

/// Notes where the first camera shows each widget that tracks an entity.
pub(crate) fn find_anchors(
    draw: Draw,
    trackers: Query<(Entity, &Position), TrackingWidget>,
    mut ui: ResMut<LocalUi>,
) {
    ui.anchors = trackers
        .iter()
        .map(|(entity, position)| (entity, draw.to_screen(position.0)))
        .collect();
}

impl UiPicture<'_> {
    fn paint(
        &self,
        draw: &mut Draw,
        fades: &mut Fades,
        now: f64,
        reader: Option<&mut ScreenReader>,
    ) {
        fades.begin(now);
        // `Draw` with no layer is over every sprite, and still under a widget that is.
        let top = draw.top_screen_layer();
        self.paint_range(
            draw,
            0..self.all.len(),
            Inherited::NOTHING,
            Some((fades, top)),
        );
        self.paint_overlays(draw, fades);
        if let Some(reader) = reader.filter(|it| it.is_active) {
            self.describe(reader);
        }
    }

    /// Draws whole subtrees. With no fades they are drawn at rest, over everything, and are not cut off.
    fn paint_range(
        &self,
        draw: &mut Draw,
        range: Range<usize>,
        outer: Inherited,
        mut in_place: Option<(&mut Fades, i32)>,
    ) {
        let (mut passed_on, mut clipped) = (Vec::<Inherited>::with_capacity(range.len()), None);
        for placed in &self.all[range.clone()] {
            let above = placed
                .parent
                .and_then(|it| passed_on.get(it.checked_sub(range.start)?))
                .copied();
            let above = above.unwrap_or_else(|| self.inherited_by_top(placed, outer));
            if in_place.is_some() && placed.clip.is_some() && placed.visible().is_empty() {
                passed_on.push(above);
                continue;
            }
            let (look, own) = self.look_of(placed, above, in_place.as_mut().map(|it| &mut *it.0));
            passed_on.push(own);
            let layer = in_place
                .as_ref()
                .map(|it| it.1)
                .filter(|&top| placed.layer < top)
                .map_or(i32::MAX, |_| placed.layer);
            let plain = DrawState {
                depth: Depth::over_layer(layer),
                is_on_screen: true,
                ..DrawState::DEFAULT
            };
            let clip = placed.clip.filter(|_| in_place.is_some());
            let state = match (clip, clipped) {
                (None, _) => plain,
                (Some(clip), Some((last, state))) if clip == last => state,
                (Some(clip), _) => {
                    let scroller = placed
                        .scroller
                        .and_then(|it| passed_on.get(it.checked_sub(range.start)?));
                    let UiRect { corner, size } = scroller.unwrap_or(&above).moved(clip);
                    draw.brush_with(plain).clipped(corner, size).draw_state()
                }
            };
            clipped = clip.map(|clip| (clip, state));
            let placed = PlacedWidget {
                rect: own.moved(placed.rect),
                zoom: placed.zoom * own.scale,
                ..*placed
            };
            self.paint_face(
                &mut UiBrush {
                    draw,
                    state: DrawState {
                        tint: own.tint,
                        ..state
                    },
                    look,
                    zoom: placed.zoom,
                    measure: self.is_local.then_some(&self.easel.measure),
                },
                &placed,
            );
        }
    }

    /// A top widget takes the tints of ancestors that are no widgets. They are multiplied from the root down, as for any
    /// entity, since the order affects rounding.
    fn inherited_by_top(&self, placed: &PlacedWidget, outer: Inherited) -> Inherited {
        let tints = self
            .easel
            .widgets
            .tree
            .ancestors(placed.entity)
            .filter_map(|it| self.easel.looks.get(it)?.1);
        Inherited {
            tint: Vec::from_iter(tints)
                .iter()
                .rfold(outer.tint, |all, tint| tinted(all, tint.0)),
            ..outer
        }
    }

    /// A kind's look at rest, under a style's name.
    fn plain_look(&self, kind: WidgetKind, style: &str) -> Look {
        Look::of(
            kind,
            &self.theme,
            None,
            self.easel.shared.styles.rules_for(kind.style_name(), style),
        )
    }

    fn look_of(
        &self,
        placed: &PlacedWidget,
        mut own: Inherited,
        fades: Option<&mut Fades>,
    ) -> (Look, Inherited) {
        let (color, tint, opacity, _) = self.easel.looks.get(placed.entity).unwrap_or_default();
        let styles = &self.easel.shared.styles;
        let style = if styles.rules.is_empty() {
            ""
        } else {
            self.easel.widgets.extras(placed.entity).style
        };
        let rules = styles.rules_for(placed.kind.style_name(), style);
        let mut look = Look::of(placed.kind, &self.theme, color.copied(), rules);
        match (placed.kind, color) {
            (WidgetKind::Label, Some(&color)) => look.text_color = color,
            (WidgetKind::Panel, Some(&color)) => look.color = color,
            _ => {}
        }
        if let Some(fades) = fades.filter(|_| placed.is_interactive || placed.is_disabled) {
            let states = self.attention.states_of(placed);
            look.accent = self.attention.color_of_focus(placed).unwrap_or(look.accent);
            // A tick's picture is the same whenever it is drawn, unless a style asks for more.
            let is_asked =
                self.is_local || rules.iter().flatten().any(|it| it.transition.is_some());
            look = look.in_states(
                fades.towards(
                    placed.entity,
                    states,
                    if is_asked { look.transition } else { 0.0 },
                ),
                placed.kind,
                rules,
            );
        }
        own.tint = tint.map_or(own.tint, |tint| tinted(own.tint, tint.0));
        own.tint = opacity.map_or(own.tint, |it| own.tint.with_alpha(0).mix(own.tint, it.0));
        let (position, scale) = self
            .easel
            .motions
            .get(placed.entity)
            .filter(|_| self.is_local)
            .unwrap_or_default();
        let by = (look.offset + position.map_or(Vec2::ZERO, |it| it.0)) * placed.zoom;
        (
            look,
            own.transformed(
                placed.rect.middle(),
                look.scale * scale.map_or(1.0, |it| it.0.x),
                by,
            ),
        )
    }
}
