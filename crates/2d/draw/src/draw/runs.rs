//! The fast path for plain sprites and rectangles, with a material or without, which loops over component
//! slices.

use std::ops::Range;

use glam::Affine2;
use quadrille_camera::interpolation::{Previous, interpolate, interpolated_pose};
use quadrille_draw_list::{Color, Depth, DrawPass};
use quadrille_ecs::reflect::SpawnNumbers;
use quadrille_effects::Material;
use quadrille_space::{Anchor, Position, Rotation, Scale, Size};

use super::canvas::DrawResources;
use super::quad_cache::QuadTemplate;
use super::styled_pens::moving_margin;
use super::tree_walk::depth;
use super::{Canvas, Pen, Sprite};
use crate::layers::{Blend, DrawState, Layer};

/// The component slices of a run of root entities in adjacent slots, which have the same components
/// and no children.
pub(super) struct Run<'a> {
    pub positions: Option<&'a [Position]>,
    pub rotations: Option<&'a [Rotation]>,
    pub scales: Option<&'a [Scale]>,
    pub previous: Option<&'a [Previous]>,
    pub sizes: Option<&'a [Size]>,
    pub colors: Option<&'a [Color]>,
    pub anchors: Option<&'a [Anchor]>,
    pub sprites: Option<&'a [Sprite]>,
    pub layers: Option<&'a [Layer]>,
    pub blends: Option<&'a [Blend]>,
    pub materials: Option<&'a [Material]>,
    pub sorts: bool,
    pub spawned: SpawnNumbers<'a>,
}

/// The material of the row before, which most rows share all but the values of.
struct SharedMaterial<'a> {
    material: &'a Material,
    /// The indices of its state and its shader. `None` while it loads.
    indices: Option<(u32, Option<u32>)>,
}

impl<'a> SharedMaterial<'a> {
    #[inline(never)]
    fn resolve(material: &'a Material, pass: &mut DrawPass, resources: &mut DrawResources) -> Self {
        let materials = &mut resources.materials;
        let state = materials.state_of(material, &mut resources.textures);
        let moves = state.is_some_and(|state| materials.moves_vertices(&state));
        pass.set_margin(if moves { moving_margin(pass) } else { 0.0 });
        let indices = state.map(|state| (materials.index_of(state), state.shader));
        Self { material, indices }
    }

    #[inline(always)]
    fn serves(&self, other: &Material) -> bool {
        // `==` would call `memcmp`, even with no images.
        self.material.shader == other.shader && self.material.images.iter().eq(&other.images)
    }
}

/// Treats a missing column as an empty one, so that a single bounds check covers both cases.
#[inline(always)]
fn at<T>(column: Option<&[T]>, row: usize) -> Option<&T> {
    column.unwrap_or_default().get(row)
}

impl Run<'_> {
    pub fn draw(&self, rows: Range<usize>, canvas: &mut Canvas) {
        if rows.is_empty() {
            return;
        }
        canvas.for_each_pass(&DrawState::DEFAULT, |pass, resources| {
            let numbers = match self.spawned {
                SpawnNumbers::Rising(first) => {
                    pass.begin_entities(first + rows.start as u64, rows.len());
                    &[]
                }
                SpawnNumbers::Listed(numbers) => numbers,
            };
            let turns = self.rotations.is_some() || self.scales.is_some();
            let draw_rows = match (turns, numbers.is_empty(), self.materials.is_some()) {
                (false, true, false) => Self::draw_rows::<false, false, false>,
                (false, false, false) => Self::draw_rows::<false, true, false>,
                (true, true, false) => Self::draw_rows::<true, false, false>,
                (true, false, false) => Self::draw_rows::<true, true, false>,
                (false, _, true) => Self::draw_rows::<false, true, true>,
                (true, _, true) => Self::draw_rows::<true, true, true>,
            };
            draw_rows(self, rows.clone(), numbers, pass, resources);
            if self.materials.is_some() {
                pass.set_style(0, 0);
                pass.set_margin(0.0);
            }
        });
    }

    /// With `LISTED`, `numbers` may have each row's spawn number.
    #[inline(never)]
    fn draw_rows<const TURNS: bool, const LISTED: bool, const MATERIALS: bool>(
        &self,
        rows: Range<usize>,
        numbers: &[u64],
        pass: &mut DrawPass,
        resources: &mut DrawResources,
    ) {
        let tick_fraction = resources.tick_fraction;
        let (rotations, scales) = if TURNS {
            (self.rotations, self.scales)
        } else {
            (None, None)
        };
        let mut shared = None::<SharedMaterial>;
        for row in rows {
            if LISTED && let Some(&number) = numbers.get(row) {
                pass.begin_entities(number, 1);
            }
            let words_before = resources.materials.words.len();
            if MATERIALS && let Some(material) = at(self.materials, row) {
                let shared = match &mut shared {
                    Some(shared) if shared.serves(material) => shared,
                    other => other.insert(SharedMaterial::resolve(material, pass, resources)),
                };
                let Some((state, shader)) = shared.indices else {
                    continue;
                };
                let record = shader.map_or(0, |it| resources.materials.push_values(it, material));
                pass.set_style(state, record);
            }
            let moving = (
                at(self.positions, row),
                at(rotations, row),
                at(scales, row),
                at(self.previous, row),
            );
            let mut pose = match TURNS {
                true => interpolated_pose(moving, None, tick_fraction).into(),
                false => Affine2::from_translation(interpolate(moving, None, tick_fraction).0),
            };
            let depth = depth(
                Depth::GROUND,
                at(self.layers, row),
                self.sorts,
                pose.translation.y,
            );
            pose.translation = pass.view_transform.on_grid(pose.translation);
            let blend = at(self.blends, row).copied().unwrap_or_default();
            let color = at(self.colors, row).copied().unwrap_or_default();
            let (size, anchor) = (at(self.sizes, row), at(self.anchors, row));
            let template = match at(self.sprites, row) {
                Some(sprite) if sprite.is_simple() => {
                    resources.quad_cache.get(sprite, &mut resources.textures)
                }
                Some(sprite) => {
                    std::hint::cold_path();
                    let draw_state = DrawState {
                        depth,
                        blend,
                        ..DrawState::DEFAULT
                    };
                    Pen::new(pass, resources, pose, &draw_state)
                        .entity_sprite(sprite, size, anchor, color);
                    continue;
                }
                None => &QuadTemplate::RECTANGLE,
            };
            let quad = template.quad(&pose, size, anchor, color, blend);
            if MATERIALS && !pass.shows(&quad) {
                resources.materials.words.truncate(words_before);
                continue;
            }
            pass.push(depth, quad);
        }
    }
}
