//! An entity's *style*: its material and built-in effects, with those that it inherits.

use std::collections::BTreeMap;

use quadrille_draw_list::{Builtins, Color, RenderState};
use quadrille_ecs::prelude::*;
use quadrille_effects::{
    CastsShadow, Dissolve, DropShadow, Emissive, Flash, Gradient, Greyscale, Material, NormalMap,
    Outlined, Palette,
};
use quadrille_math as math;

use super::canvas::DrawResources;
use crate::layers::StyleIndex;

/// The shader compares each texel with each of a palette's colours.
const MOST_SWAPS: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    /// All but the blend.
    pub state: RenderState,
    /// Where the material's values start and end among the words.
    pub values: [u32; 2],
    pub builtins: Builtins,
    pub outline: Option<Outlined>,
    pub shadow: Option<DropShadow>,
    /// Whether nothing is to be drawn yet, as the material is loading.
    pub is_loading: bool,
    /// The record that serves every quad, once one has been written.
    pub shared_record: Option<u32>,
    pub casts_shadow: bool,
    pub group: Option<Membership>,
}

/// The group that a subtree is drawn into.
#[derive(Clone, Copy)]
pub(super) struct Membership {
    /// The index of the first camera's, which the other cameras' follow.
    pub first: usize,
    pub is_on_screen: bool,
    /// How many groups it is inside.
    pub depth: u32,
}

/// The styles of the picture that is being drawn.
#[derive(Default)]
pub(super) struct Styles {
    all: Vec<Style>,
    /// The place among the words of each row of a palette's image, by the image's index.
    palettes: BTreeMap<(u32, u16), u32>,
    pub has_surfaces: bool,
}

impl Styles {
    pub fn begin(&mut self) {
        self.all.clear();
        self.palettes.clear();
        self.has_surfaces = false;
    }

    pub fn get(&self, index: StyleIndex) -> Option<&Style> {
        self.all.get(index.place())
    }

    pub fn get_mut(&mut self, index: StyleIndex) -> Option<&mut Style> {
        self.all.get_mut(index.place())
    }

    /// A copy to derive another from.
    pub fn inherited(&self, index: StyleIndex) -> Style {
        Style {
            shared_record: None,
            ..self.get(index).copied().unwrap_or_default()
        }
    }

    pub fn add(&mut self, style: Style) -> StyleIndex {
        self.has_surfaces |= style.builtins.emission > 0.0 || style.state.normal_map.is_some();
        self.all.push(style);
        StyleIndex::at(self.all.len() - 1)
    }
}

/// From 0 to 1, and 0 for what is no number.
pub(super) fn share(amount: f32) -> f32 {
    if amount > 0.0 {
        math::min(amount, 1.0)
    } else {
        0.0
    }
}

fn word(color: Color) -> u32 {
    u32::from_le_bytes(color.to_array())
}

impl Style {
    pub fn set_material(&mut self, material: &Material, resources: &mut DrawResources) {
        let materials = &mut resources.materials;
        let state = materials.state_of(material, &mut resources.textures);
        (self.is_loading, self.state) = (state.is_none(), state.unwrap_or_default());
        self.values = self.state.shader.map_or([0; 2], |shader| {
            [
                materials.push_values(shader, material),
                materials.words.len() as u32,
            ]
        });
    }

    /// Takes on those of the entity's components that its descendants inherit.
    pub fn add_inheritable(
        &mut self,
        world: &World,
        entity: Entity,
        resources: &mut DrawResources,
    ) {
        if let Some(flash) = world.get::<Flash>(entity) {
            self.builtins.flash = flash.current().to_array();
        }
        if let Some(Greyscale(amount)) = world.get(entity) {
            self.builtins.greyscale = share(*amount);
        }
        if let Some(Emissive(amount)) = world.get(entity) {
            self.builtins.emission = share(*amount);
        }
        if let Some(dissolve) = world.get::<Dissolve>(entity) {
            self.builtins.dissolve = share(dissolve.amount);
            self.builtins.dissolve_edge = dissolve.edge.to_array();
            self.builtins.dissolve_grain = math::max(dissolve.grain, 0.01);
        }
        if let Some(palette) = world.get(entity) {
            self.builtins.palette = resources.palette(palette);
        }
        self.outline = world.get(entity).copied().or(self.outline);
        self.shadow = world.get(entity).copied().or(self.shadow);
        self.casts_shadow |= world.has::<CastsShadow>(entity);
    }

    /// This with the entity's other components, if it has any.
    pub fn with_own(
        mut self,
        world: &World,
        entity: Entity,
        resources: &mut DrawResources,
    ) -> Option<Self> {
        let gradient = (world.get::<Gradient>(entity)).filter(|it| !it.colors.is_empty());
        if let Some(gradient) = gradient {
            let colors = gradient.colors.iter().copied().map(word);
            self.builtins.gradient = resources.materials.push_table(colors.len(), colors);
            self.builtins.gradient_direction = gradient.direction.into();
            self.builtins.flags |= Builtins::RADIAL * u32::from(gradient.radial);
        }
        let map = world.get::<NormalMap>(entity);
        let map = map.and_then(|map| resources.textures.texture(map.0));
        if let Some(map) = map.filter(|map| !map.is_broken()) {
            self.state.normal_map = Some(map.index);
            self.builtins.flags |= Builtins::NORMAL_MAP;
        }
        (gradient.is_some() || map.is_some()).then_some(self)
    }
}

impl DrawResources {
    /// The place of a palette's table among the words, or 0.
    fn palette(&mut self, palette: &Palette) -> u32 {
        let texture = self.textures.texture(palette.image);
        let texture = texture.filter(|texture| !texture.is_broken());
        let key = texture.map(|texture| (texture.index, palette.row));
        let key = key.filter(|_| palette.swaps.is_empty());
        if let Some(&place) = key.and_then(|key| self.styles.palettes.get(&key)) {
            return place;
        }
        let mut swaps = palette.swaps.clone();
        if let Some(texture) = texture {
            let pixels = self.textures.images[texture.index as usize].pixels();
            let rows = || {
                pixels
                    .rgba
                    .as_chunks::<4>()
                    .0
                    .chunks(texture.size()[0].into())
            };
            match rows().next().zip(rows().nth(palette.row.into())) {
                Some((from, to)) => {
                    let pairs = from.iter().zip(to).filter(|(from, _)| from[3] > 0);
                    swaps.extend(pairs.map(|(&from, &to)| [from, to].map(straight)));
                }
                None => (self.materials).report(format!(
                    "{}: this palette of {} rows has no row {}",
                    palette.image,
                    rows().len(),
                    palette.row
                )),
            }
        }
        if swaps.len() > MOST_SWAPS {
            let count = swaps.len();
            (self.materials).report(format!(
                "a palette may have {MOST_SWAPS} colours, and not {count}"
            ));
            swaps.truncate(MOST_SWAPS);
        }
        let words = swaps.iter().flatten().copied().map(word);
        let place = self.materials.push_table(swaps.len(), words);
        self.styles.palettes.extend(key.map(|key| (key, place)));
        place
    }
}

/// The colour of a premultiplied pixel.
fn straight([r, g, b, a]: [u8; 4]) -> Color {
    let [r, g, b] = [r, g, b].map(|part| (u32::from(part) * 255 / u32::from(a.max(1))) as u8);
    Color::rgba(r, g, b, a)
}
