//! A text that has been set in a bitmap font, with the images of its letters.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, vec2};
use quadrille_assets::{Asset, Assets};
use quadrille_draw::{Glyph, Text};
use quadrille_draw_list::Image;
use quadrille_formats::asset_path::AssetPath;
use quadrille_markup::TextSpan;

use crate::bitmap_layout::BitmapLayout;
use crate::bmfont::{BitmapFont, EXTENSION};

pub(crate) struct BitmapText {
    pub layout: BitmapLayout,
    /// All but any that are broken.
    pages: BTreeMap<u16, Arc<Image>>,
}

pub(crate) fn is_bitmap_font(path: AssetPath) -> bool {
    path.extension().eq_ignore_ascii_case(EXTENSION)
}

impl BitmapText {
    /// `None` while the font or its images load, and `Some(None)` if the font is broken.
    pub fn set(
        assets: &Assets,
        path: AssetPath,
        text: &Text,
        spans: &[TextSpan],
        width: Option<f32>,
    ) -> Option<Option<Self>> {
        let font = match assets.get::<BitmapFont>(path) {
            Asset::Ready(font) => font,
            Asset::Loading => return None,
            _ => return Some(None),
        };
        let pages = Vec::from_iter(
            font.pages
                .iter()
                .map(|(&id, page)| (id, assets.get(path.sibling(page)))),
        );
        (!pages.iter().any(|page| matches!(page.1, Asset::Loading))).then(|| {
            Some(Self {
                layout: font.lay_out(text, spans, width),
                pages: pages
                    .into_iter()
                    .filter_map(|(id, page)| Some((id, page.ready()?)))
                    .collect(),
            })
        })
    }

    /// `scale` is the physical pixels to a unit.
    pub fn glyphs(&self, scale: f32, (low, high): (Vec2, Vec2), place: &mut dyn FnMut(Glyph)) {
        let unit = self.layout.scale;
        for ((letter, top_left), cluster) in self.layout.letters.iter().zip(&self.layout.clusters) {
            let Some(page) = self.pages.get(&letter.page) else {
                continue;
            };
            // A rectangle that runs off its image is cut to it.
            let ([x, y, width, height], [right, bottom]) = (letter.rect, page.size());
            let rect = [
                x,
                y,
                width.min(right.saturating_sub(x)),
                height.min(bottom.saturating_sub(y)),
            ];
            let size = vec2(rect[2].into(), rect[3].into()) * unit;
            let corner = vec2(top_left.x, -top_left.y) * unit - size * Vec2::Y;
            if corner.cmple(high).all() && (corner + size).cmpge(low).all() {
                place(Glyph {
                    page,
                    rect,
                    corner,
                    size,
                    is_colored: false,
                    is_sharp: scale * unit > 0.99,
                    start: letter.start,
                    baseline: cluster.middle,
                });
            }
        }
    }
}
