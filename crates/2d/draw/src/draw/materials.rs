//! Resolves materials to the draw list's shaders, states and words.

use std::collections::BTreeMap;

use quadrille_assets::Asset;
use quadrille_draw_list::{RenderState, Shader};
use quadrille_effects::{Material, ShaderValue};
use quadrille_formats::asset_path::{self, AssetPath};
use quadrille_formats::spelling::{help, quoted};

use super::textures::Textures;

/// Limits memory use in a game that keeps making new mistakes.
const MAX_PROBLEMS: usize = 100;

/// The parts of the draw list that materials and effects fill.
#[derive(Default)]
pub(super) struct Materials {
    pub shaders: Vec<Shader>,
    pub states: Vec<RenderState>,
    pub words: Vec<u32>,
    /// What each file resolved to in this list, by [`asset_path::index`]. See [`shader`](Self::shader).
    requested: BTreeMap<usize, Option<Option<u32>>>,
    state_indices: BTreeMap<RenderState, u32>,
    /// Each mistake, with the id of the shader that a new one might mend it in.
    pub problems: BTreeMap<String, Option<(AssetPath, u64)>>,
}

impl Materials {
    pub fn begin(&mut self) {
        self.shaders.clear();
        self.requested.clear();
        self.state_indices.clear();
        self.states.clear();
        self.states.push(RenderState::default());
        // No table starts at 0, so that can mean none.
        self.words.clear();
        self.words.push(0);
    }

    /// Logs a mistake in the game's content, once, and keeps it for `quadrille check`.
    #[cold]
    pub fn report(&mut self, problem: String) {
        self.report_in(None, problem);
    }

    fn report_in(&mut self, shader: Option<(AssetPath, u64)>, problem: String) {
        if self.problems.len() < MAX_PROBLEMS && !self.problems.contains_key(&problem) {
            tracing::warn!("{problem}");
            self.problems.insert(problem, shader);
        }
    }

    /// The index of a file's shader: `None` while it loads, and `Some(None)` if it is bad.
    pub fn shader(&mut self, path: AssetPath, textures: &Textures) -> Option<Option<u32>> {
        let Some(assets) = textures.assets.as_ref().filter(|_| !path.is_empty()) else {
            return Some(None);
        };
        let request = || match assets.get::<Shader>(path) {
            Asset::Loading => None,
            Asset::Ready(shader) => {
                let is_mended = |(file, id)| file == path && id != shader.id();
                self.problems
                    .retain(|_, cause| !cause.is_some_and(is_mended));
                self.shaders.push(Shader::clone(&shader));
                Some(Some(self.shaders.len() as u32 - 1))
            }
            _ => Some(None),
        };
        *(self.requested.entry(asset_path::index(path))).or_insert_with(request)
    }

    /// `None` while any of the material's files loads.
    pub fn state_of(
        &mut self,
        material: &Material,
        textures: &mut Textures,
    ) -> Option<RenderState> {
        let mut state = RenderState::default();
        if material.images.len() > state.images.len() {
            let (most, count) = (state.images.len(), material.images.len());
            let file = material.shader;
            self.report(format!(
                "{file}: a material may have {most} images, and not {count}"
            ));
        }
        let shader = self.shader(material.shader, textures);
        let mut is_loading = false;
        for (slot, &path) in state.images.iter_mut().zip(&material.images) {
            *slot = textures.texture(path).map(|texture| texture.index);
            is_loading |= slot.is_none() && !path.is_empty();
        }
        state.shader = shader.filter(|_| !is_loading)?;
        Some(state.shader.map_or_else(RenderState::default, |_| state))
    }

    pub fn index_of(&mut self, state: RenderState) -> u32 {
        if state == RenderState::default() {
            return 0;
        }
        *self.state_indices.entry(state).or_insert_with(|| {
            self.states.push(state);
            self.states.len() as u32 - 1
        })
    }

    /// Whether the shader of this state may move a quad's corners.
    pub fn moves_vertices(&self, state: &RenderState) -> bool {
        (state.shader).is_some_and(|index| self.shaders[index as usize].moves_vertices)
    }

    /// Adds all of a shader's values to the words, as the material sets them, and gives their place.
    #[inline(always)]
    pub fn push_values(&mut self, index: u32, material: &Material) -> u32 {
        let (shader, start) = (&self.shaders[index as usize], self.words.len());
        match &shader.defaults[..] {
            &[only] => self.words.push(only),
            several => self.words.extend_from_slice(several),
        }
        let mut are_good = true;
        for (name, value) in material.values.iter() {
            let slot = shader.values.iter().find(|slot| is_same(&slot.name, name));
            match slot.filter(|slot| fits(value, slot.words.len())) {
                Some(slot) => {
                    let words = &mut self.words[start + slot.words.start..start + slot.words.end];
                    match value {
                        ShaderValue::Number(number) => words[0] = number.to_bits(),
                        _ => words
                            .copy_from_slice(&value.numbers().0.map(f32::to_bits)[..words.len()]),
                    }
                }
                None => are_good = false,
            }
        }
        if !are_good {
            self.report_values(index, material);
        }
        start as u32
    }

    #[cold]
    fn report_values(&mut self, index: u32, material: &Material) {
        let (shader, file) = (self.shaders[index as usize].clone(), material.shader);
        for (name, value) in material.values.iter() {
            let cause = match shader.values.iter().find(|slot| slot.name == name) {
                Some(slot) if fits(value, slot.words.len()) => continue,
                Some(slot) => {
                    let wanted = ["a number", "two numbers", "three numbers or a colour"];
                    let wanted = wanted.get(slot.words.len() - 1);
                    let wanted = wanted.unwrap_or(&"four numbers or a colour");
                    format!("its value {} must be {wanted}", quoted(name))
                }
                None => {
                    let names = shader.values.iter().map(|slot| slot.name.as_str());
                    let otherwise = "declare it with an `f32` or a vector of those, as in `var<private> amount = 1.0;`";
                    format!(
                        "it has no value {}{}",
                        quoted(name),
                        help(name, names, otherwise)
                    )
                }
            };
            self.report_in(Some((file, shader.id())), format!("{file}: {cause}"));
        }
    }

    /// Adds a count and then these words, and gives the place of the count.
    pub fn push_table(&mut self, count: usize, words: impl IntoIterator<Item = u32>) -> u32 {
        let place = self.words.len() as u32;
        self.words.push(count as u32);
        self.words.extend(words);
        place
    }
}

/// Names are short, and comparing them in line is quicker than the call that `==` makes.
#[inline(always)]
fn is_same(first: &str, second: &str) -> bool {
    first.len() == second.len() && first.bytes().zip(second.bytes()).all(|(a, b)| a == b)
}

#[inline(always)]
fn fits(value: ShaderValue, count: usize) -> bool {
    match value {
        ShaderValue::Number(_) => count == 1,
        ShaderValue::Color(_) => count >= 3,
        _ => value.numbers().1 == count,
    }
}
