//! Draws a text: places its block, and then its glyphs and icons.

use std::sync::PoisonError;

use glam::Vec2;
use quadrille_draw_list::{Color, QuadStyle, pack_rect, tinted};
use quadrille_formats::spelling::{help, quoted};
use quadrille_markup::SpanStyle;
use quadrille_math as math;

use super::{Align, Cluster, Glyph, Pen, Text, VAlign};

/// How far an italic letter leans, for each unit of its height.
const SLANT: f32 = 0.2;
/// How much thicker a bold stroke is, and how large an icon is, as parts of the text's size.
const BOLDNESS: f32 = 0.05;
const ICON_SIDE: f32 = 1.1;

/// Where text goes.
#[derive(Clone, Copy)]
pub(super) enum TextPlacement {
    /// In the rectangle of this corner and size.
    Within(Vec2, Vec2),
    /// With this fraction of its own size at this point.
    At(Vec2, Vec2),
}

impl Pen<'_> {
    pub(super) fn text(&mut self, text: &Text, placement: TextPlacement, color: Color) {
        let Some(typesetter) = self.resources.text.typesetter.clone() else {
            return;
        };
        let (text, mut marked) = self.resources.text.resolve(text);
        let text = &*text;
        if let Some(problem) = marked.problem.take() {
            self.resources.materials.report(problem);
        }
        let mut typesetter = typesetter.lock().unwrap_or_else(PoisonError::into_inner);
        let width = match placement {
            TextPlacement::Within(_, size) if text.wrap => Some(size.x.abs()),
            _ => None,
        };
        let Some(block) = typesetter.set(text, &marked.spans, width) else {
            return;
        };
        let corner = match placement {
            TextPlacement::At(point, anchor) => point - block * anchor,
            TextPlacement::Within(corner, size) => {
                let across = match text.align {
                    Align::Left | Align::Justify => 0.0,
                    Align::Center => 0.5,
                    Align::Right => 1.0,
                };
                let up = match text.valign {
                    VAlign::Top => 1.0,
                    VAlign::Middle => 0.5,
                    VAlign::Bottom => 0.0,
                };
                corner.min(corner + size) + (size.abs() - block) * Vec2::new(across, up)
            }
        };
        // Accents and descenders can reach outside the text's block.
        let margin = if self.measured.is_some() {
            0.0
        } else {
            text.size
        };
        if !self.extent(corner - margin, corner + block + margin) {
            return;
        }
        if self.has_gradient() {
            self.set_extent(corner, corner + block);
        }
        let pose = self.pose;
        let top_left = corner + block * Vec2::Y;
        self.pose.translation = self
            .pass
            .view_transform
            .on_pixel(pose.transform_point2(top_left));
        let scale = math::max(pose.x_axis.length(), pose.y_axis.length())
            / self.pass.view_transform.pixel();
        let end = text
            .shown
            .map_or(usize::MAX, |count| marked.bytes_of_first(count));
        typesetter.glyphs(
            scale,
            self.visible(),
            color,
            &mut |glyph| match marked.spans.is_empty() {
                _ if glyph.start >= end => {}
                true => self.glyph(&glyph, self.placed(glyph.corner, glyph.size), color),
                false => self.styled_glyph(&glyph, marked.style_at(glyph.start), text.size, color),
            },
        );
        if marked.spans.iter().any(|span| span.style.icon.is_some()) {
            for cluster in typesetter
                .clusters()
                .iter()
                .filter(|it| it.range.start < end)
            {
                self.icon(
                    cluster,
                    marked.style_at(cluster.range.start),
                    text.size,
                    color,
                );
            }
        }
        self.pose = pose;
    }

    #[inline(always)]
    fn glyph(&mut self, glyph: &Glyph, frame: [Vec2; 3], color: Color) {
        let page = self.resources.textures.add(glyph.page).index;
        let style = match glyph.is_sharp {
            true => QuadStyle::image(page, false),
            false => QuadStyle::image(page, true).off_grid(),
        };
        let color = match glyph.is_colored {
            true => Color::WHITE.with_alpha(color.a),
            false => color,
        };
        self.emit(frame, color, style, pack_rect(glyph.rect));
    }

    /// Bold and italic are made from the plain glyph, so that they need no further font.
    fn styled_glyph(&mut self, glyph: &Glyph, style: &SpanStyle, size: f32, color: Color) {
        if style.icon.is_some() {
            return;
        }
        let (size, slant) = (
            size * style.scale,
            if style.is_italic { SLANT } else { 0.0 },
        );
        let lean = Vec2::X * slant * (glyph.corner.y - glyph.baseline);
        let corner = glyph.corner + lean + self.motion(style, glyph.start, glyph.corner.x, size);
        let color = style
            .color
            .map_or(color, |own| tinted(own, Color::WHITE.with_alpha(color.a)));
        let strokes: &[f32] = match (style.is_bold && !glyph.is_colored, glyph.is_sharp) {
            (false, _) => &[0.0],
            (true, true) => &[0.0, glyph.size.x / f32::from(glyph.rect[2])],
            (true, false) => &[0.0, size * BOLDNESS * 0.5, size * BOLDNESS],
        };
        for &shift in strokes {
            let edges = [glyph.size.with_y(0.0), Vec2::new(slant, 1.0) * glyph.size.y];
            self.glyph(
                glyph,
                self.through([corner + Vec2::X * shift, edges[0], edges[1]]),
                color,
            );
        }
    }

    fn icon(&mut self, cluster: &Cluster, style: &SpanStyle, size: f32, color: Color) {
        let Some(name) = &style.icon else {
            return;
        };
        let icons = &self.resources.text.icons.0;
        let Some(&sprite) = icons.get(name) else {
            let help = help(
                name,
                icons.keys().map(String::as_str),
                "add it to the `icons` resource",
            );
            return self
                .resources
                .materials
                .report(format!("unknown icon {}{help}", quoted(name)));
        };
        if let Some(region) = self.resources.textures.region(&sprite) {
            let (size, x) = (
                size * style.scale,
                cluster.ends[0].midpoint(cluster.ends[1]),
            );
            let drawn = region.size() / region.size().max_element() * size * ICON_SIDE;
            let middle =
                Vec2::new(x, cluster.middle) + self.motion(style, cluster.range.start, x, size);
            let color = tinted(
                style.color.unwrap_or(Color::WHITE),
                Color::WHITE.with_alpha(color.a),
            );
            self.sprite(&sprite, &region, middle - drawn * 0.5, drawn, color);
        }
    }

    /// How far a wave or a shake moves the character that starts at this byte and this x.
    fn motion(&self, style: &SpanStyle, start: usize, x: f32, size: f32) -> Vec2 {
        let (time, mut by) = (self.resources.text.time, Vec2::ZERO);
        if style.waves {
            by.y += math::sin(time * 7.0 - x / size) * 0.14;
        }
        if style.shakes {
            let phase = (time * 24.0).floor() * 12.9 + start as f32 * 78.2;
            by += Vec2::new(math::sin(phase), math::sin(phase * 1.7)) * 0.06;
        }
        by * size
    }
}
