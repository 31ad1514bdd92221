//! Rasterises glyphs that have colours of their own: layers and gradients from a `COLR` table of
//! either version, and bitmaps from `CBDT` or `sbix`.

use std::io::Cursor;

use glam::{Vec2, vec2};
use image::imageops::{FilterType, resize};
use image::{ImageFormat, ImageReader, RgbaImage};
use quadrille_draw_list::{Color, tinted};
use skrifa::bitmap::{BitmapData, Origin};
use skrifa::color::{Brush, ColorPainter, CompositeMode, Extend, Transform};
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::{BoundingBox, GlyphMetrics};
use skrifa::raw::TableProvider;
use skrifa::{GlyphId, MetadataProvider};
use vello_cpu::color::AlphaColor;
use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::{Pixmap, RenderContext, Resources};

use crate::fonts::Font;
use crate::raster::{MAX_GLYPH_SIZE, Raster};

/// The palette index that stands for the colour of the text.
const TEXT_COLOR: u16 = 0xffff;

/// The glyph at `size` pixels to the em, or `None` if it has no colours or they are damaged.
pub(crate) fn rasterise(font: &Font, glyph: u16, size: f32, text_color: Color) -> Option<Raster> {
    let glyph = GlyphId::from(glyph);
    let raster = || layers(font, glyph, size, text_color).or_else(|| bitmap(font, glyph, size));
    font.coverage.has_colors.then(raster)?
}

/// The width and height in whole pixels, if an atlas page can hold that.
fn fitting(size: Vec2) -> Option<[u16; 2]> {
    let fits = size.cmpge(Vec2::ONE) & size.cmple(Vec2::splat(MAX_GLYPH_SIZE.into()));
    fits.all().then(|| size.to_array().map(|side| side as u16))
}

fn layers(font: &Font, glyph: GlyphId, size: f32, text_color: Color) -> Option<Raster> {
    let (tables, usual) = (font.tables(), LocationRef::default());
    let layers = tables.color_glyphs().get(glyph)?;
    let palette = || tables.cpal().ok()?.color_records_array()?.ok();
    let mut scan = LayerScan {
        outlines: tables.glyph_metrics(Size::unscaled(), usual),
        colors: palette().map_or(0, <[_]>::len),
        transforms: Vec::new(),
        bounds: None,
        takes_text_color: false,
        is_valid: true,
    };
    layers.paint(usual, &mut scan).ok()?;
    let clip = layers.bounding_box(usual, Size::unscaled()).map(rect);
    let bounds = clip.or(scan.bounds).filter(|_| scan.is_valid)?;
    let scale = f64::from(size) / f64::from(tables.head().ok()?.units_per_em());
    let bounds = bounds.scale_from_origin(scale).expand();
    let [width, height] = fitting(vec2(bounds.width() as f32, bounds.height() as f32))?;

    let (mut context, mut resources) = (RenderContext::new(width, height), Resources::new());
    let Color { r, g, b, .. } = text_color;
    context.set_paint(AlphaColor::from_rgb8(r, g, b));
    let placed = vello_cpu::Glyph {
        id: glyph.to_u32(),
        x: -bounds.x0 as f32,
        y: bounds.y1 as f32,
    };
    let run = context.glyph_run(&mut resources, &font.data);
    let run = run.font_size(size).hint(false);
    run.fill_glyphs([placed].into_iter()).ok()?;
    context.flush();
    let mut pixels = Pixmap::new(width, height);
    context.render(&mut pixels, &mut resources);
    Some(Raster {
        size: [width, height],
        top_left: vec2(bounds.x0 as f32, bounds.y1 as f32),
        pixels: pixels.data_as_u8_slice().to_vec(),
        is_colored: true,
        takes_text_color: scan.takes_text_color,
    })
}

fn rect(bounds: BoundingBox) -> Rect {
    let [x0, y0, x1, y1] = [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(f64::from);
    Rect::new(x0, y0, x1, y1)
}

/// Goes through a glyph's layers without painting them, to measure and validate them.
struct LayerScan<'a> {
    outlines: GlyphMetrics<'a>,
    /// How many colours the font's palettes have.
    colors: usize,
    transforms: Vec<Affine>,
    /// Of all the layers' outlines, in the font's units.
    bounds: Option<Rect>,
    takes_text_color: bool,
    /// Whether it has nothing that the rasteriser would panic on.
    is_valid: bool,
}

impl LayerScan<'_> {
    fn transform(&self) -> Affine {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn note_color(&mut self, index: u16) {
        self.takes_text_color |= index == TEXT_COLOR;
        self.is_valid &= index == TEXT_COLOR || usize::from(index) < self.colors;
    }
}

impl ColorPainter for LayerScan<'_> {
    fn push_transform(&mut self, transform: Transform) {
        let transform = self.transform() * Affine::new(transform.elements().map(f64::from));
        self.transforms.push(transform);
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        if let Some(bounds) = self.outlines.bounds(glyph) {
            self.push_clip_box(bounds);
        }
    }

    fn push_clip_box(&mut self, bounds: BoundingBox) {
        let bounds = self.transform().transform_rect_bbox(rect(bounds));
        self.bounds = Some(self.bounds.map_or(bounds, |all| all.union(bounds)));
    }

    fn pop_clip(&mut self) {}

    fn fill(&mut self, brush: Brush) {
        let stops = match brush {
            Brush::Solid { palette_index, .. } => return self.note_color(palette_index),
            Brush::LinearGradient { color_stops, .. }
            | Brush::RadialGradient { color_stops, .. } => color_stops,
            Brush::SweepGradient {
                start_angle,
                end_angle,
                color_stops,
                extend,
                ..
            } => {
                self.is_valid &= start_angle != end_angle || extend == Extend::Pad;
                color_stops
            }
        };
        self.is_valid &= !stops.is_empty();
        (stops.iter()).for_each(|stop| self.note_color(stop.palette_index));
    }

    fn push_layer(&mut self, _: CompositeMode) {}
}

fn bitmap(font: &Font, glyph: GlyphId, size: f32) -> Option<Raster> {
    let tables = font.tables();
    let bitmap = (tables.bitmap_strikes()).glyph_for_size(Size::new(size), glyph)?;
    // Scaling needs colours that are multiplied by their opacity, or clear pixels darken the edges.
    let image = match bitmap.data {
        BitmapData::Png(bytes) => {
            let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
            let mut limits = image::Limits::default();
            limits.max_image_width = Some(u32::from(MAX_GLYPH_SIZE) * 2);
            limits.max_image_height = limits.max_image_width;
            reader.limits(limits);
            let mut image = reader.decode().ok()?.into_rgba8();
            for pixel in image.pixels_mut() {
                let [r, g, b, a] = pixel.0;
                pixel.0 = tinted(Color::rgb(r, g, b), Color::rgba(a, a, a, a)).to_array();
            }
            image
        }
        BitmapData::Bgra(bytes) => {
            let pixels = bytes.as_chunks().0.iter();
            let pixels = pixels.flat_map(|&[b, g, r, a]| [r, g, b, a]).collect();
            RgbaImage::from_raw(bitmap.width, bitmap.height, pixels)?
        }
        BitmapData::Mask(_) => return None,
    };
    let own = vec2(image.width() as f32, image.height() as f32);
    let scale = size / vec2(bitmap.ppem_x, bitmap.ppem_y);
    let [width, height] = fitting((own * scale).ceil())?;
    let mut top_left = vec2(bitmap.inner_bearing_x, bitmap.inner_bearing_y);
    if bitmap.placement_origin == Origin::BottomLeft {
        top_left.y += own.y;
    }
    let units = f32::from(tables.head().ok()?.units_per_em());
    let bearing = vec2(bitmap.bearing_x, bitmap.bearing_y) * size / units;
    Some(Raster {
        size: [width, height],
        top_left: (bearing + top_left * scale).round(),
        pixels: resize(&image, width.into(), height.into(), FilterType::Triangle).into_raw(),
        is_colored: true,
        takes_text_color: false,
    })
}
