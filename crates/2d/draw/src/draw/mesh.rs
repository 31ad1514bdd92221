//! Triangles with a colour, and a place in a sprite, at each corner.

use glam::Vec2;
use quadrille_draw_list::{Color, QuadStyle, pack_rect};
use quadrille_ecs::{Entity, World, component};

use super::materials::Materials;
use super::{Pen, Sprite, TextureRegion};

/// Draws triangles in the entity's [`Color`], or else in white. If it has a [`Sprite`], that is drawn on them
/// and not in a rectangle.
#[component(name = "quadrille:mesh")]
#[derive(Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mesh {
    /// The corners, relative to the position.
    pub points: Vec<Vec2>,
    /// Each one's place in the sprite, from `[0, 0]` at the top left to `[1, 1]`. With none, the sprite is
    /// stretched over the rectangle that holds the points.
    pub uvs: Vec<Vec2>,
    /// Each one's colour. With none they are white.
    pub colors: Vec<Color>,
    /// The numbers of each triangle's points, from 0. With none, each three points in a row are a triangle.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// These triangles between these points.
    pub fn new(points: impl Into<Vec<Vec2>>, triangles: impl Into<Vec<[u32; 3]>>) -> Self {
        Self {
            points: points.into(),
            triangles: triangles.into(),
            ..Self::default()
        }
    }

    /// Sets [`uvs`](Self::uvs).
    #[must_use]
    pub fn with_uvs(self, uvs: impl Into<Vec<Vec2>>) -> Self {
        let uvs = uvs.into();
        Self { uvs, ..self }
    }

    /// Sets [`colors`](Self::colors).
    #[must_use]
    pub fn with_colors(self, colors: impl Into<Vec<Color>>) -> Self {
        let colors = colors.into();
        Self { colors, ..self }
    }

    /// Why it cannot be drawn, if it cannot.
    fn fault(&self) -> Option<String> {
        let count = self.points.len();
        let lists = [("uvs", self.uvs.len()), ("colors", self.colors.len())];
        let mut numbers = self.triangles.iter().flatten();
        if let Some((name, length)) = lists.into_iter().find(|it| it.1 != 0 && it.1 != count) {
            Some(format!("has {count} points and {length} `{name}`"))
        } else if let Some(number) = numbers.find(|&&number| number as usize >= count) {
            Some(format!("has no point {number}, as it has {count} in all"))
        } else {
            let is_ragged = self.triangles.is_empty() && !count.is_multiple_of(3);
            is_ragged.then(|| format!("has {count} points and no `triangles`"))
        }
    }
}

impl Materials {
    /// Whether a mesh can be drawn. If it cannot, that is reported with the entity that holds it.
    pub fn check_mesh(&mut self, mesh: &Mesh, holder: Option<(&World, Entity)>) -> bool {
        let Some(fault) = mesh.fault() else {
            return true;
        };
        let holder = holder.map(|(world, it)| format!(" of `{}`", world.tree().path(it)));
        self.report(format!("the mesh{} {fault}", holder.unwrap_or_default()));
        false
    }
}

impl TextureRegion {
    /// The place in the image of this place in the untrimmed picture, from its top left.
    fn texel_at(&self, uv: Vec2) -> Vec2 {
        let uv = Vec2::select(self.flip.into(), 1.0 - uv, uv);
        let at = uv * self.size() - Vec2::from(self.offset.map(f32::from));
        let [x, y, stored_width, _] = self.rect.map(f32::from);
        match self.rotated {
            true => Vec2::new(x + stored_width - at.y, y + at.x),
            false => Vec2::new(x, y) + at,
        }
    }
}

impl Pen<'_> {
    /// Draws a mesh, with a sprite on it if there is one. `color` multiplies it.
    pub fn mesh(&mut self, mesh: &Mesh, sprite: Option<&Sprite>, color: Color) {
        if !self.resources.materials.check_mesh(mesh, self.subject) {
            return;
        }
        let (low, high) = (mesh.points.iter())
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), &point| {
                (low.min(point), high.max(point))
            });
        let region = sprite.map(|sprite| self.resources.textures.region(sprite));
        if mesh.points.is_empty() || matches!(region, Some(None)) || !self.extent(low, high) {
            return;
        }
        let corner = |number: u32| {
            let (point, number) = (mesh.points[number as usize], number as usize);
            let stretched = Vec2::new(point.x - low.x, high.y - point.y) / (high - low);
            let uv = mesh.uvs.get(number).copied().unwrap_or(stretched);
            (
                point,
                uv,
                mesh.colors.get(number).copied().unwrap_or_default(),
            )
        };
        let in_a_row = (0..mesh.points.len() as u32 / 3).map(|it| [it * 3, it * 3 + 1, it * 3 + 2]);
        let in_a_row = in_a_row.filter(|_| mesh.triangles.is_empty());
        for numbers in mesh.triangles.iter().copied().chain(in_a_row) {
            self.triangle(numbers.map(corner), region.flatten().as_ref(), color);
        }
    }

    /// Each corner is a point, a uv and a colour.
    pub(super) fn triangle(
        &mut self,
        corners: [(Vec2, Vec2, Color); 3],
        region: Option<&TextureRegion>,
        color: Color,
    ) {
        if self.is_hollow() {
            return;
        }
        // Neighbours share their corners exactly only if the shader is given all three.
        let points = corners.map(|corner| self.pose.transform_point2(corner.0));
        let words = points
            .into_iter()
            .zip(corners)
            .flat_map(|(point, (_, uv, color))| {
                let at = region.map_or(uv, |region| region.texel_at(uv));
                let [a, b, c, d] = [point.x, point.y, at.x, at.y].map(f32::to_bits);
                [a, b, c, d, u32::from_le_bytes(color.to_array())]
            });
        let words = words.chain(region.map_or([0; 2], |region| pack_rect(region.rect)));
        let style = region.map_or(QuadStyle::MESH, |region| region.style.on_mesh());
        let frame = [points[0], points[1] - points[0], points[2] - points[0]];
        let place = self.resources.materials.words.len() as u32;
        self.emit_with_words(frame, color, style, [place, 0], words);
    }
}
