//! Styles as they are written.

use glam::Vec2;
use quadrille_draw::Sprite;
use quadrille_draw_list::Color;
use quadrille_ecs::{Map, data, resource};
use quadrille_formats::asset_path::AssetPath;

use crate::widgets::Edges;

/// Styles by name. A theme's file holds just this. One with the name of a kind of widget, such as `button`, is for all of those.
#[resource(name = "quadrille:styles")]
#[derive(Default, PartialEq)]
pub struct UiStyles(pub Map<String, StyleRule>);

/// What a style changes. Whatever it leaves out stays as it was.
#[data]
#[derive(Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StyleRule {
    /// The style that this one starts from.
    pub is: Option<String>,
    /// Its background, or what its skin is multiplied by.
    pub color: Option<Color>,
    /// A sprite for its background, which is usually nine-sliced.
    pub skin: Option<Sprite>,
    /// Its text.
    pub text_color: Option<Color>,
    /// Its title, and what is filled or on.
    pub accent: Option<Color>,
    /// The width of a line round it.
    pub border: Option<f32>,
    /// That line.
    pub border_color: Option<Color>,
    /// The radius of its corners.
    pub radius: Option<f32>,
    /// Over all that is behind a menu or a dialog.
    pub shade: Option<Color>,
    /// Moves how it is drawn, to the right and up.
    pub offset: Option<Vec2>,
    /// Grows how it is drawn, about its middle.
    pub scale: Option<f32>,
    /// A font file.
    #[schema(asset = "font")]
    pub font: Option<AssetPath>,
    /// The size of its text, which its own size follows.
    pub text_size: Option<f32>,
    /// The space inside its edge.
    pub padding: Option<Edges>,
    /// The space between its children.
    pub gap: Option<f32>,
    /// The seconds that a change of state takes.
    pub transition: Option<f32>,
    /// Is played when it is worked. Under `focused`, when it gets the focus.
    #[schema(asset = "sound")]
    pub sound: Option<AssetPath>,
    /// While the pointer is on it.
    pub hovered: Option<Box<StyleRule>>,
    /// While it has the focus.
    pub focused: Option<Box<StyleRule>>,
    /// While it is held down.
    pub pressed: Option<Box<StyleRule>>,
    /// While it is on, or is the selected tab or row.
    pub on: Option<Box<StyleRule>>,
    /// While it cannot be worked.
    pub disabled: Option<Box<StyleRule>>,
}

impl StyleRule {
    /// In the order of `WidgetState`.
    pub fn states(&self) -> [Option<&StyleRule>; 5] {
        [
            &self.hovered,
            &self.focused,
            &self.pressed,
            &self.on,
            &self.disabled,
        ]
        .map(Option::as_deref)
    }

    /// This rule, with `base` for whatever it leaves out.
    pub(crate) fn over(&self, base: &Self) -> Self {
        let state = |own: &Option<Box<Self>>, base: &Option<Box<Self>>| match (own, base) {
            (Some(own), Some(base)) => Some(Box::new(own.over(base))),
            _ => own.clone().or(base.clone()),
        };
        Self {
            is: base.is.clone(),
            color: self.color.or(base.color),
            skin: self.skin.or(base.skin),
            text_color: self.text_color.or(base.text_color),
            accent: self.accent.or(base.accent),
            border: self.border.or(base.border),
            border_color: self.border_color.or(base.border_color),
            radius: self.radius.or(base.radius),
            shade: self.shade.or(base.shade),
            offset: self.offset.or(base.offset),
            scale: self.scale.or(base.scale),
            font: self.font.or(base.font),
            text_size: self.text_size.or(base.text_size),
            padding: self.padding.or(base.padding),
            gap: self.gap.or(base.gap),
            transition: self.transition.or(base.transition),
            sound: self.sound.or(base.sound),
            hovered: state(&self.hovered, &base.hovered),
            focused: state(&self.focused, &base.focused),
            pressed: state(&self.pressed, &base.pressed),
            on: state(&self.on, &base.on),
            disabled: state(&self.disabled, &base.disabled),
        }
    }
}
