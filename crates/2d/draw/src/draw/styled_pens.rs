//! Gives out the pens that something is drawn with. A style may need three: for its shadow, its outline
//! and itself. Each points its quads at a record among the draw list's words.

use glam::{Affine2, Vec2};
use quadrille_draw_list::{BlendMode, Builtins, Color, DrawPass, RenderState};
use quadrille_ecs::{Entity, World};
use quadrille_math as math;

use super::Pen;
use super::canvas::DrawResources;
use crate::layers::{DrawState, StyleIndex};

/// What a `vertex` function may move is kept if it is within this share of the view's size from the view.
const MOVING_MARGIN: f32 = 0.25;
const BLEND_FLAGS: u32 = Builtins::MULTIPLIES | Builtins::SCREENS;

/// What the present pen's quads are drawn with.
#[derive(Clone, Copy)]
pub(super) struct PenStyle {
    state: u32,
    values: [u32; 2],
    builtins: Builtins,
}

impl PenStyle {
    /// Whether it draws only a border.
    pub fn is_hollow(&self) -> bool {
        self.builtins.flags & Builtins::HOLLOW != 0
    }

    pub fn has_gradient(&self) -> bool {
        self.builtins.gradient != 0
    }

    /// Adds the builtins and then the values to the words, and gives the record.
    fn write(&self, words: &mut Vec<u32>) -> u32 {
        words.extend_from_slice(bytemuck::cast_slice(&[self.builtins]));
        let record = words.len() as u32 | Builtins::PRESENT;
        words.extend_from_within(self.values[0] as usize..self.values[1] as usize);
        record
    }
}

pub(super) fn moving_margin(pass: &DrawPass) -> f32 {
    let (low, high) = pass.view_transform.visible();
    (high - low).max_element() * MOVING_MARGIN
}

/// Calls `paint` with each pen that this state needs.
#[inline(always)]
pub(super) fn with_pens(
    pass: &mut DrawPass,
    resources: &mut DrawResources,
    pose: Affine2,
    draw_state: &DrawState,
    subject: Option<(&World, Entity)>,
    mut paint: impl FnMut(&mut Pen),
) {
    if draw_state.style == StyleIndex::NONE && draw_state.blend.mode() == BlendMode::Over {
        paint(&mut Pen::new(pass, resources, pose, draw_state).of(subject));
    } else {
        with_styled_pens(pass, resources, pose, draw_state, subject, &mut paint);
    }
}

fn with_styled_pens(
    pass: &mut DrawPass,
    resources: &mut DrawResources,
    pose: Affine2,
    draw_state: &DrawState,
    subject: Option<(&World, Entity)>,
    paint: &mut dyn FnMut(&mut Pen),
) {
    let style = resources.styles.get(draw_state.style);
    let mut style = style.copied().unwrap_or_default();
    match draw_state.blend.mode() {
        BlendMode::Over => {}
        BlendMode::Multiply => style.builtins.flags |= Builtins::MULTIPLIES,
        BlendMode::Screen => style.builtins.flags |= Builtins::SCREENS,
    }
    let state = RenderState {
        blend: draw_state.blend.mode(),
        ..style.state
    };
    let outline = style
        .outline
        .filter(|it| it.width > 0.0 && it.width.is_finite());
    let has_builtins = style.builtins != Builtins::default();
    let is_plain = !has_builtins && outline.is_none() && style.shadow.is_none();
    if style.is_loading {
        return;
    } else if is_plain && state == RenderState::default() {
        return paint(&mut Pen::new(pass, resources, pose, draw_state).of(subject));
    }
    let scale = || math::min(pose.x_axis.length(), pose.y_axis.length());
    let border = outline.map_or(0.0, |outline| outline.width);
    let mut margin = 0.0;
    if resources.materials.moves_vertices(&state) {
        margin = moving_margin(pass);
    } else if outline.is_some() {
        // A sprite's border is in texels, and those may be of any size.
        margin = math::max(border * scale(), moving_margin(pass) * 0.5);
    }
    if margin > 0.0 {
        pass.set_margin(margin);
    }
    let own = PenStyle {
        state: resources.materials.index_of(state),
        values: style.values,
        builtins: style.builtins,
    };
    let silhouette = |color: Color, flags| {
        let builtins = Builtins {
            flags: Builtins::SILHOUETTE | flags | own.builtins.flags & BLEND_FLAGS,
            silhouette: color.to_array(),
            border_texels: border,
            border: border * scale(),
            ..own.builtins
        };
        PenStyle { builtins, ..own }
    };
    let shadow = style.shadow.map(|shadow| {
        let mut pen_style = silhouette(shadow.color, 0);
        pen_style.builtins.emission = 0.0;
        (pen_style, shadow.offset * scale())
    });
    let outline = outline.map(|it| (silhouette(it.color, Builtins::HOLLOW), Vec2::ZERO));
    // Nothing but dissolving depends on the pose, so thousands of particles can share a record.
    let is_shared = style.builtins.dissolve == 0.0 && style.builtins.flags & BLEND_FLAGS == 0;
    let shared_record = (resources
        .styles
        .get_mut(draw_state.style)
        .filter(|_| is_shared))
    .map(|style| {
        *style
            .shared_record
            .get_or_insert_with(|| match has_builtins {
                true => own.write(&mut resources.materials.words),
                false => own.values[0],
            })
    });
    let (words_before, quads_before) = (resources.materials.words.len(), pass.quads.len());
    for (pen_style, offset) in shadow.into_iter().chain(outline) {
        let mut pen = Pen::new(
            pass,
            resources,
            Affine2::from_translation(offset) * pose,
            draw_state,
        )
        .of(subject);
        pen.shift += offset;
        pen.use_style(pen_style);
        paint(&mut pen);
    }
    let mut pen = Pen::new(pass, resources, pose, draw_state).of(subject);
    match shared_record {
        Some(record) => {
            pen.resources.pen_style = Some(own);
            pen.pass.set_style(own.state, record);
        }
        None => pen.use_style(own),
    }
    paint(&mut pen);

    if pass.quads.len() == quads_before {
        resources.materials.words.truncate(words_before);
    }
    resources.pen_style = None;
    pass.set_style(0, 0);
    if margin > 0.0 {
        pass.set_margin(0.0);
    }
}

impl Pen<'_> {
    fn use_style(&mut self, mut style: PenStyle) {
        style.builtins.to_local = self.pose.inverse().to_cols_array();
        self.resources.pen_style = Some(style);
        let record = style.write(&mut self.resources.materials.words);
        self.pass.set_style(style.state, record);
    }

    /// Tells the shader the rectangle that the next quads fill together, if they have a style.
    pub(super) fn set_extent(&mut self, low: Vec2, high: Vec2) {
        if let Some(mut style) = self.resources.pen_style {
            style.builtins.extent = [low.x, low.y, high.x - low.x, high.y - low.y];
            self.use_style(style);
        }
    }

    /// Says which of the next quad's left, right, bottom and top lie against others, and so have no border.
    pub(super) fn set_inner_sides(&mut self, sides: [bool; 4]) {
        if let Some(mut style) = self
            .resources
            .pen_style
            .filter(|it| it.builtins.border_texels > 0.0)
        {
            style.builtins.flags &= Builtins::INNER_SIDE - 1;
            for (place, is_inner) in sides.into_iter().enumerate() {
                style.builtins.flags |= (Builtins::INNER_SIDE * u32::from(is_inner)) << place;
            }
            self.use_style(style);
        }
    }

    #[inline(always)]
    pub(super) fn has_gradient(&self) -> bool {
        (self.resources.pen_style.as_ref()).is_some_and(PenStyle::has_gradient)
    }

    pub(super) fn is_hollow(&self) -> bool {
        (self.resources.pen_style.as_ref()).is_some_and(PenStyle::is_hollow)
    }
}
