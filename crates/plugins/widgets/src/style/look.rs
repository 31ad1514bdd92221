//! Works out how a widget looks, from the theme, its styles and the states that it is in.

use glam::Vec2;
use quadrille_draw::Sprite;
use quadrille_draw_list::{Color, tinted};
use quadrille_formats::asset_path::AssetPath;

use super::rules::StyleRule;
use super::theme::Theme;
use crate::widgets::{Edges, WidgetKind};

/// Later ones go over earlier ones.
#[derive(Clone, Copy)]
pub(crate) enum WidgetState {
    Hovered,
    Focused,
    Pressed,
    On,
    Disabled,
}

impl WidgetState {
    const ALL: [Self; 5] = [
        Self::Hovered,
        Self::Focused,
        Self::Pressed,
        Self::On,
        Self::Disabled,
    ];
}

/// How far a widget is into each state, from 0 to 1.
pub type StateWeights = [f32; 5];

/// The colour, times this opacity out of 255.
pub fn faded(color: Color, opacity: u8) -> Color {
    tinted(color, Color::rgba(255, 255, 255, opacity))
}

/// A `StyleRule` with nothing left out.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is as in `StyleRule`")]
pub struct Look {
    pub color: Color,
    /// Is laid over the background, to show a state that no style describes.
    pub glow: Color,
    pub skin: Option<Sprite>,
    pub text_color: Color,
    pub accent: Color,
    pub border: f32,
    pub border_color: Color,
    pub radius: f32,
    pub shade: Color,
    pub offset: Vec2,
    pub scale: f32,
    pub font: AssetPath,
    pub text_size: f32,
    pub padding: Option<Edges>,
    pub gap: f32,
    pub transition: f32,
    /// How far it is on, from 0 to 1.
    pub on: f32,
}

impl Look {
    /// At rest. `accent` is the entity's own colour.
    pub fn of(
        kind: WidgetKind,
        theme: &Theme,
        accent: Option<Color>,
        rules: [Option<&StyleRule>; 2],
    ) -> Self {
        let is_panel = kind.is_modal() || kind == WidgetKind::Panel;
        let mut look = Self {
            color: match kind {
                WidgetKind::Box | WidgetKind::Label | WidgetKind::Image | WidgetKind::List => {
                    Color::TRANSPARENT
                }
                WidgetKind::TextField => theme
                    .control
                    .mix(Color::BLACK.with_alpha(theme.control.a), 0.55),
                _ if is_panel => theme.panel,
                _ => theme.control,
            },
            glow: Color::TRANSPARENT,
            skin: None,
            text_color: theme.text,
            accent: theme.accent,
            border: f32::from(is_panel || kind == WidgetKind::TextField),
            border_color: faded(accent.unwrap_or(theme.accent), 70),
            radius: theme.radius * if is_panel { 1.6 } else { 1.0 },
            shade: theme.shade,
            offset: Vec2::ZERO,
            scale: 1.0,
            font: theme.font,
            text_size: theme.text_size,
            padding: None,
            gap: theme.gap,
            transition: 0.08,
            on: 0.0,
        };
        rules
            .into_iter()
            .flatten()
            .for_each(|rule| look.apply(rule));
        look.accent = accent.unwrap_or(look.accent);
        look
    }

    fn apply(&mut self, rule: &StyleRule) {
        if rule.skin.is_some() && self.skin.is_none() {
            (self.color, self.border) = (Color::WHITE, 0.0);
        }
        self.skin = rule.skin.or(self.skin);
        self.padding = rule.padding.or(self.padding);
        self.color = rule.color.unwrap_or(self.color);
        self.text_color = rule.text_color.unwrap_or(self.text_color);
        self.accent = rule.accent.unwrap_or(self.accent);
        self.border = rule.border.unwrap_or(self.border);
        self.border_color = rule.border_color.unwrap_or(self.border_color);
        self.radius = rule.radius.unwrap_or(self.radius);
        self.shade = rule.shade.unwrap_or(self.shade);
        self.offset = rule.offset.unwrap_or(self.offset);
        self.scale = rule.scale.unwrap_or(self.scale);
        self.font = rule.font.unwrap_or(self.font);
        self.text_size = rule.text_size.unwrap_or(self.text_size);
        self.gap = rule.gap.unwrap_or(self.gap);
        self.transition = rule.transition.unwrap_or(self.transition);
    }

    /// What a state does where no style says.
    fn apply_default(&mut self, state: WidgetState, kind: WidgetKind) {
        match state {
            WidgetState::Hovered | WidgetState::Focused => {
                (self.glow, self.border, self.border_color) =
                    (faded(self.accent, 60), 2.0, self.accent)
            }
            WidgetState::Pressed => self.glow = faded(self.accent, 120),
            WidgetState::On if matches!(kind, WidgetKind::Toggle | WidgetKind::Radio) => {}
            WidgetState::On => self.glow = faded(self.accent, 90),
            WidgetState::Disabled => {
                [self.color, self.text_color, self.accent] =
                    [self.color, self.text_color, self.accent].map(|it| faded(it, 90))
            }
        }
    }

    /// The same, this far into each state.
    pub fn in_states(
        mut self,
        weights: StateWeights,
        kind: WidgetKind,
        rules: [Option<&StyleRule>; 2],
    ) -> Self {
        for (state, weight) in WidgetState::ALL
            .into_iter()
            .zip(weights)
            .filter(|it| it.1 > 0.0)
        {
            // A style that describes only the focus shows the pointer in the same way.
            let stand_in = matches!(state, WidgetState::Hovered);
            let described = rules.map(|rule| {
                rule?.states()[state as usize].or(rule?.focused.as_deref().filter(|_| stand_in))
            });
            let mut goal = self;
            if described.iter().all(Option::is_none) {
                goal.apply_default(state, kind);
            }
            described
                .into_iter()
                .flatten()
                .for_each(|rule| goal.apply(rule));
            self = self.towards(goal, weight);
        }
        Self {
            on: weights[WidgetState::On as usize],
            ..self
        }
    }

    fn towards(self, goal: Self, share: f32) -> Self {
        if share >= 1.0 {
            return goal;
        }
        // A clear colour must not lend its hue to the mixture.
        let color = |from: Color, to: Color| {
            if from.a == 0 { to.with_alpha(0) } else { from }.mix(to, share)
        };
        let number = |from: f32, to: f32| from + (to - from) * share;
        Self {
            color: color(self.color, goal.color),
            glow: color(self.glow, goal.glow),
            text_color: color(self.text_color, goal.text_color),
            accent: color(self.accent, goal.accent),
            border_color: color(self.border_color, goal.border_color),
            border: number(self.border, goal.border),
            radius: number(self.radius, goal.radius),
            scale: number(self.scale, goal.scale),
            offset: self.offset.lerp(goal.offset, share),
            ..if share < 0.5 { self } else { goal }
        }
    }
}
