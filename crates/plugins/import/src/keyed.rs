//! Draws an image layer that has a colour key (a colour treated as transparent), which sprites do
//! not support.

use glam::{Vec2, vec2};
use quadrille_draw::Pen;
use quadrille_draw_list::{Color, Orientation};
use quadrille_ecs::component;
use quadrille_formats::asset_path::AssetPath;

/// The most copies along one side of the view.
const MAX_COPIES: f32 = 512.0;

/// A colour-keyed image, with its top-left corner at the entity's position.
#[component(name = "quadrille:keyed_image", storage = packed)]
#[serde(deny_unknown_fields)]
pub struct KeyedImage {
    pub image: AssetPath,
    pub transparent: Color,
    /// Whether it goes on without end in x, and in y.
    pub repeat: [bool; 2],
}

pub fn paint(keyed: &KeyedImage, pen: &mut Pen) {
    let Some(texture) = pen.texture_keyed(keyed.image, keyed.transparent) else {
        return;
    };
    let [width, height] = texture.size();
    let size = vec2(width.into(), height.into());
    let corner = vec2(0.0, -size.y);
    if !pen.extent(corner, corner + size) && keyed.repeat == [false; 2] {
        return;
    }
    let (low, high) = pen.visible();
    let (first, last) = (
        ((low - corner) / size).floor(),
        ((high - corner) / size).ceil(),
    );
    let copies = |axis: usize| match keyed.repeat[axis] {
        true => first[axis] as i32..last[axis].min(first[axis] + MAX_COPIES) as i32,
        false => 0..i32::from(low != high),
    };
    for copy in copies(1).flat_map(|y| copies(0).map(move |x| Vec2::new(x as f32, y as f32))) {
        let (whole, upright) = ([0, 0, width, height], Orientation::default());
        pen.image(
            texture,
            whole,
            corner + copy * size,
            size,
            upright,
            Color::WHITE,
        );
    }
}
