//! A part of one of the game's images, as egui can paint it.

use egui::epaint::Vertex;
use egui::{
    Color32, ColorImage, Context, Mesh, Painter, Pos2, Rect, TextureFilter, TextureHandle,
    TextureId, TextureOptions, pos2, vec2,
};
use quadrille_draw_list::Image;

/// A rectangle of a texture.
#[derive(Clone, Copy)]
pub struct ImagePart {
    texture: TextureId,
    /// The size of the whole image, in its own pixels.
    pub whole: egui::Vec2,
    /// The part, in those pixels.
    pub rect: Rect,
    pub(crate) is_turned: bool,
}

/// Makes a texture of an image, with every so many pixels if a side is longer than `most`.
pub(crate) fn upload(
    context: &Context,
    image: &Image,
    most: usize,
) -> Option<(TextureHandle, ImagePart)> {
    let ([width, height], pixels) = (image.size().map(usize::from), image.pixels());
    let pixels = Some(pixels.rgba.as_chunks::<4>().0).filter(|it| !it.is_empty())?;
    let step = width.max(height).div_ceil(most);
    let rows = pixels.chunks(width).step_by(step);
    let kept = Vec::from_iter(rows.flat_map(|row| row.iter().step_by(step)).copied());
    let image = ColorImage::from_rgba_premultiplied(
        [width, height].map(|it| it.div_ceil(step)),
        kept.as_flattened(),
    );
    let options = TextureOptions {
        minification: TextureFilter::Linear,
        ..TextureOptions::NEAREST
    };
    let (handle, whole) = (
        context.load_texture("an image", image, options),
        vec2(width as f32, height as f32),
    );
    let rect = Rect::from_min_size(Pos2::ZERO, whole);
    let part = ImagePart {
        texture: handle.id(),
        whole,
        rect,
        is_turned: false,
    };
    Some((handle, part))
}

impl ImagePart {
    /// Another part of the same image, by its left, top, width and height.
    #[must_use]
    pub fn part(self, [left, top, width, height]: [u32; 4]) -> Self {
        let rect = Rect::from_min_size(
            pos2(left as f32, top as f32),
            vec2(width as f32, height as f32),
        );
        Self { rect, ..self }
    }

    /// Paints it as large as fits in `room`, by a whole factor if it is magnified.
    pub fn paint_within(self, painter: &Painter, room: Rect) {
        let size = if self.is_turned {
            self.rect.size().yx()
        } else {
            self.rect.size()
        };
        let zoom = (room.size() / size).min_elem();
        self.paint(
            painter,
            Rect::from_center_size(
                room.center(),
                size * if zoom > 1.0 { zoom.floor() } else { zoom },
            ),
        );
    }

    /// Paints it over the whole of `rect`.
    pub fn paint(self, painter: &Painter, rect: Rect) {
        self.paint_quad(painter, corners(rect), Color32::WHITE);
    }

    /// Paints it between any corners, clockwise from its top left.
    pub fn paint_quad(self, painter: &Painter, to: [Pos2; 4], color: Color32) {
        let (mut mesh, mut uvs) = (Mesh::with_texture(self.texture), corners(self.rect));
        uvs.rotate_left(self.is_turned.into());
        let vertex = |(pos, uv): (Pos2, Pos2)| Vertex {
            pos,
            uv: (uv.to_vec2() / self.whole).to_pos2(),
            color,
        };
        mesh.vertices.extend(to.into_iter().zip(uvs).map(vertex));
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(mesh);
    }
}

fn corners(rect: Rect) -> [Pos2; 4] {
    [
        rect.left_top(),
        rect.right_top(),
        rect.right_bottom(),
        rect.left_bottom(),
    ]
}
