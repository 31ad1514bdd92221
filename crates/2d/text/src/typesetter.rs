//! Turns text into glyphs, which are rasterised at their size on screen and drawn like sprites.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use cosmic_text::{CacheKey, CacheKeyFlags, Weight};
use glam::{Vec2, vec2};
use quadrille_assets::{Asset, Assets};
use quadrille_draw::{Cluster, Glyph, Text, Typesetter};
use quadrille_draw_list::Color;
use quadrille_formats::asset_path::AssetPath;
use quadrille_markup::TextSpan;
use rustc_hash::FxHashMap;

use crate::atlas::GlyphAtlas;
use crate::bitmap_text::{BitmapText, is_bitmap_font};
use crate::fonts::{Font, FontChain};
use crate::layout::{Layout, PlacedGlyph, spacing_of};

/// Larger glyphs are magnified from this many pixels.
const MAX_RASTER_SIZE: f32 = 512.0;
/// Glyphs smaller than this are placed to a quarter of a pixel, which keeps their spacing even.
const SMALL_RASTER: f32 = 48.0;
/// How many frames a layout is cached for after its last use.
const LAYOUT_CACHE_FRAMES: u64 = 8;
const MOST_LAYOUTS: usize = 1 << 16;

/// The engine's `Typesetter`. It caches font chains, layouts and rasterised glyphs.
#[derive(Default)]
pub(crate) struct TextRenderer {
    assets: Option<Assets>,
    fallbacks: Vec<AssetPath>,
    assets_revision: u64,
    /// Rises when the fallbacks change, or any file may have.
    fonts_revision: u64,
    /// The number of frames drawn so far.
    frame: u64,
    /// By the text's own font.
    chains: FxHashMap<AssetPath, CachedChain>,
    chains_made: u64,
    /// By a hash of the chain's number, the text and the width.
    layouts: FxHashMap<u64, CachedLayout>,
    hasher: RandomState,
    /// The font and the hash of the text that was laid out last.
    current: (AssetPath, u64),
    /// That text, if it is in a bitmap font.
    bitmap: Option<Arc<BitmapText>>,
    /// As `layouts`, each with the last frame that used it. `None` is for a broken font.
    bitmap_texts: FxHashMap<u64, (Option<Arc<BitmapText>>, u64)>,
    has_warned_of_bitmap: bool,
    atlas: Option<GlyphAtlas>,
}

struct CachedChain {
    number: u64,
    /// The fonts that it was built from.
    fonts: Vec<Arc<Font>>,
    /// How many of those come after the engine's.
    spare: usize,
    chain: FontChain,
    /// The revision of the fonts that it was last checked against.
    checked: u64,
    has_warned: bool,
}

struct CachedLayout {
    layout: Layout,
    used: u64,
}

impl TextRenderer {
    /// Makes the chain for a font, unless it is up to date. A broken font is left out of it.
    fn check_chain(&mut self, font: AssetPath) -> Option<()> {
        let (revision, cached) = (self.fonts_revision, self.chains.get_mut(&font));
        if cached.as_ref().is_some_and(|it| it.checked == revision) {
            return Some(());
        }
        let paths = [font]
            .into_iter()
            .chain(self.fallbacks.iter().copied())
            .filter(|&path| !path.is_empty() && !is_bitmap_font(path));
        let assets = self.assets.as_ref()?;
        let asked = Vec::from_iter(paths.map(|path| assets.get::<Font>(path)));
        if asked.iter().any(|asset| matches!(asset, Asset::Loading)) {
            return None;
        }
        let has_own =
            !font.is_empty() && !is_bitmap_font(font) && matches!(asked[0], Asset::Ready(_));
        let fonts = Vec::from_iter(asked.into_iter().filter_map(Asset::ready));
        let spare = self
            .fallbacks
            .iter()
            .skip_while(|it| !it.is_empty())
            .skip(1);
        let spare = spare
            .filter(|&&it| assets.get::<Font>(it).ready().is_some())
            .count();
        let is_same = |old: &[Arc<Font>]| {
            old.iter()
                .map(Arc::as_ptr)
                .eq(fonts.iter().map(Arc::as_ptr))
        };
        if let Some(cached) = cached.filter(|it| is_same(&it.fonts) && it.spare == spare) {
            cached.checked = revision;
            return Some(());
        }
        self.chains_made += 1;
        let cached = CachedChain {
            number: self.chains_made,
            chain: FontChain::new(&fonts, has_own, spare),
            fonts,
            spare,
            checked: revision,
            has_warned: false,
        };
        self.chains.insert(font, cached);
        Some(())
    }
}

impl Typesetter for TextRenderer {
    fn set_fonts(&mut self, assets: &Assets, fonts: &[AssetPath]) {
        self.assets = Some(assets.clone());
        if self.fallbacks != fonts || self.assets_revision != assets.revision() {
            (self.fallbacks, self.assets_revision) = (fonts.to_vec(), assets.revision());
            self.fonts_revision += 1;
        }
        // A game that is never drawn still measures text.
        if self.layouts.len() + self.bitmap_texts.len() > MOST_LAYOUTS {
            self.layouts.clear();
            self.bitmap_texts.clear();
        }
    }

    fn clusters(&self) -> &[Cluster] {
        let of_bitmap = self.bitmap.as_ref().map(|it| &it.layout.clusters[..]);
        of_bitmap
            .or_else(|| Some(&self.layouts.get(&self.current.1)?.layout.clusters))
            .unwrap_or_default()
    }

    fn missing(&self) -> Option<char> {
        match &self.bitmap {
            Some(bitmap) => bitmap.layout.missing,
            None => self.layouts.get(&self.current.1)?.layout.missing,
        }
    }

    fn begin(&mut self) {
        self.frame += 1;
        self.layouts
            .retain(|_, cached| cached.used + LAYOUT_CACHE_FRAMES >= self.frame);
        (self.bitmap_texts).retain(|_, cached| cached.1 + LAYOUT_CACHE_FRAMES >= self.frame);
        if let Some(atlas) = &mut self.atlas {
            atlas.begin_frame();
        }
    }

    fn set(&mut self, text: &Text, spans: &[TextSpan], width: Option<f32>) -> Option<Vec2> {
        let shape = |span: &TextSpan| {
            (
                span.range.clone(),
                [span.style.scale, spacing_of(span)].map(f32::to_bits),
            )
        };
        let shapes = Vec::from_iter(spans.iter().map(shape));
        let numbers =
            [text.size, text.line_height, width.unwrap_or(f32::INFINITY)].map(f32::to_bits);
        // A bitmap font cannot be mixed with others, so it is used only where it comes first.
        let first = Some(text.font)
            .filter(|font| !font.is_empty())
            .or(self.fallbacks.first().copied());
        self.bitmap = match first.filter(|&font| is_bitmap_font(font)) {
            Some(font) => {
                let (assets, frame) = (self.assets.as_ref()?, self.frame);
                let hash = self.hasher.hash_one((
                    assets.revision(),
                    font,
                    &text.string,
                    numbers,
                    text.align,
                    &shapes,
                ));
                let cached = match self.bitmap_texts.entry(hash) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert((
                        BitmapText::set(assets, font, text, spans, width)?.map(Arc::new),
                        frame,
                    )),
                };
                cached.1 = frame;
                cached.0.clone()
            }
            None => None,
        };
        // A language that the bitmap font has no letters for takes its own font.
        let has_others = self.fallbacks.iter().any(|&font| !is_bitmap_font(font));
        self.bitmap
            .take_if(|bitmap| bitmap.layout.missing.is_some() && has_others);
        if let Some((BitmapText { layout, .. }, font)) = self.bitmap.as_deref().zip(first) {
            if let Some(missing) = layout.missing.filter(|_| !self.has_warned_of_bitmap) {
                self.has_warned_of_bitmap = true;
                tracing::warn!(
                    "{font}: it has no {missing:?}, so that is drawn as a question mark"
                );
            }
            return Some(layout.size);
        }
        self.check_chain(text.font)?;
        let chain = self.chains.get_mut(&text.font)?;
        let hash = self
            .hasher
            .hash_one((chain.number, &text.string, numbers, text.align, &shapes));
        let cached = self.layouts.entry(hash).or_insert_with(|| CachedLayout {
            layout: Layout::of(text, spans, width, &mut chain.chain),
            used: 0,
        });
        cached.used = self.frame;
        if let Some(missing) = cached.layout.missing.filter(|_| !chain.has_warned) {
            chain.has_warned = true;
            tracing::warn!(
                "no font has {missing:?}, so it is drawn as a box\n  help: add a font that has it to the `fonts` resource"
            );
        }
        self.current = (text.font, hash);
        Some(cached.layout.size)
    }

    fn glyphs(
        &mut self,
        scale: f32,
        (low, high): (Vec2, Vec2),
        color: Color,
        place: &mut dyn FnMut(Glyph),
    ) {
        if let Some(bitmap) = &self.bitmap {
            return bitmap.glyphs(scale, (low, high), place);
        }
        let (Some(chain), Some(CachedLayout { layout, .. })) = (
            self.chains.get_mut(&self.current.0),
            self.layouts.get(&self.current.1),
        ) else {
            return;
        };
        let atlas = self.atlas.get_or_insert_default();
        for run in layout
            .glyphs
            .chunk_by(|first, second| first.size == second.size)
        {
            place_run(run, (chain, atlas), scale, (low, high), color, place);
        }
    }
}

/// Rasterises and places glyphs of one size.
fn place_run(
    run: &[PlacedGlyph],
    (chain, atlas): (&mut CachedChain, &mut GlyphAtlas),
    scale: f32,
    (low, high): (Vec2, Vec2),
    color: Color,
    place: &mut dyn FnMut(Glyph),
) {
    let font_size = run[0].size;
    let scale = scale.min(MAX_RASTER_SIZE / font_size);
    // Sizes within a hundredth share their glyphs, so that a zoom does not rasterise every frame.
    let raster = f32::from_bits((font_size * scale).to_bits().wrapping_add(1 << 16) & !0 << 17);
    if !(0.5..=MAX_RASTER_SIZE).contains(&raster) {
        return;
    }
    let reach = font_size * 4.0;
    let shared = atlas.shared_size(raster);
    for &PlacedGlyph {
        font,
        number,
        origin,
        start,
        ..
    } in run
    {
        let origin = vec2(origin.x, -origin.y);
        if !(origin.cmpge(low - reach) & origin.cmple(high + reach)).all() {
            continue;
        }
        let key = |size, part| {
            let flags = CacheKeyFlags::empty();
            CacheKey::new(font, number, size, (part, 0.0), Weight::NORMAL, flags)
        };
        // A pixel font is rasterised at its own size and magnified, unless it is shown smaller.
        let native = chain.chain.font(font).and_then(|font| font.native_size);
        let native = native.filter(|&native| raster >= native * 0.99);
        // The glyph's key, its pixels to a unit, and its origin in those pixels.
        let (key, scale, pixel) = match native.or(atlas.size_when_full(raster)).or(shared) {
            Some(size) if native.is_some() => {
                let (mut key, scale) = (key(size, 0.0).0, size / font_size);
                key.flags = CacheKeyFlags::DISABLE_HINTING;
                (key, scale, (origin * scale).round())
            }
            Some(size) => {
                let scale = size / font_size;
                (key(size, 0.0).0, scale, origin * scale)
            }
            None => {
                let pixel = origin * scale;
                let is_plain = || {
                    let font = chain.chain.font(font);
                    !font.is_some_and(|font| font.coverage.has_colors)
                };
                let (whole, part) = match raster < SMALL_RASTER && is_plain() {
                    true => (pixel.x.floor(), pixel.x - pixel.x.floor()),
                    false => (pixel.x.round(), 0.0),
                };
                let (key, carry, _) = key(raster, part);
                (key, scale, vec2(whole + carry as f32, pixel.y.round()))
            }
        };
        if let Some(stored) = atlas.get(chain.number, &mut chain.chain, key, color) {
            place(Glyph {
                page: &atlas.images[stored.page],
                rect: stored.rect,
                corner: (pixel + stored.corner) / scale,
                size: vec2(stored.rect[2].into(), stored.rect[3].into()) / scale,
                is_colored: stored.is_colored,
                is_sharp: native.is_some(),
                start,
                baseline: origin.y,
            });
        }
    }
}
