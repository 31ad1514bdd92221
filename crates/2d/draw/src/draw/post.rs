//! Turns a camera's or the screen's effects into the draw list's, and draws transitions.

use glam::{Affine2, Vec2};
use quadrille_draw_list::{Depth, PostEffect};
use quadrille_effects::{Effect, Transition, TransitionStyle};
use quadrille_math as math;

use super::canvas::DrawResources;
use super::style::share;
use super::{Canvas, Pen, Shape};
use crate::layers::DrawState;

/// In one list.
const MOST_EFFECTS: usize = 16;
/// The distance between a picture tube's scan lines, in units of the screen, and the least in pixels.
const SCAN_LINE: f32 = 3.0;

impl DrawResources {
    /// Leaves out those that do nothing, or whose files are not there. `unit` is the pixels to a unit of the
    /// screen.
    pub(super) fn add_effects(&mut self, effects: &[Effect], unit: f32, out: &mut Vec<PostEffect>) {
        if effects.len() > MOST_EFFECTS {
            let count = effects.len();
            (self.materials).report(format!(
                "a list may have {MOST_EFFECTS} effects, and not {count}"
            ));
        }
        let effects = effects.iter().take(MOST_EFFECTS);
        out.extend(effects.filter_map(|effect| self.resolve(effect, unit)));
    }

    fn resolve(&mut self, effect: &Effect, unit: f32) -> Option<PostEffect> {
        let positive = |number: f32| (number > 0.0).then(|| math::min(number, 1e4));
        Some(match *effect {
            Effect::Bloom(bloom) => PostEffect::Bloom {
                strength: positive(bloom.strength)?,
                threshold: share(bloom.threshold),
                radius: positive(bloom.radius * unit)?,
            },
            Effect::Blur(deviation) => PostEffect::Blur(positive(deviation * unit)?),
            Effect::Vignette(strength) => PostEffect::Vignette(share(positive(strength)?)),
            Effect::Pixelate(side) => PostEffect::Pixelate(positive(side * unit)?),
            Effect::Crt(strength) => PostEffect::Crt {
                strength: share(positive(strength)?),
                // Where a unit is large enough, as in pixel art, each has a line of its own.
                line: if unit >= SCAN_LINE {
                    unit
                } else {
                    math::max(SCAN_LINE, unit * 2.0)
                },
            },
            Effect::Grade(path) => {
                let table = self.textures.texture(path).filter(|it| !it.is_broken())?;
                let [width, height] = table.size().map(u32::from);
                if width != height * height || height < 2 {
                    self.materials.report(format!(
                        "{path}: a table of colours is N squares of N×N pixels in a row, such as 256×16, and not {width}×{height}"
                    ));
                    return None;
                }
                PostEffect::Grade(table.index)
            }
            Effect::Shader(ref material) => {
                let state = self.materials.state_of(material, &mut self.textures)?;
                PostEffect::Shader {
                    record: self.materials.push_values(state.shader?, material),
                    state: self.materials.index_of(state),
                }
            }
            _ => return None,
        })
    }
}

impl Canvas {
    /// Covers all that screen space has so far.
    pub(super) fn draw_transition(&mut self, transition: &Transition) {
        let (size, color) = (self.layout.size, transition.color);
        let draw_state = DrawState {
            depth: Depth::over_layer(i32::MAX),
            ..DrawState::DEFAULT
        };
        // An edge crosses the screen to cover it, and a second follows to uncover it.
        let [behind, ahead] = [transition.progress - 1.0, transition.progress].map(share);
        let covered = ahead - behind;
        let range = self.pass_range(true);
        for pass in &mut self.list.passes[range] {
            let mut pen = Pen::new(pass, &mut self.resources, Affine2::IDENTITY, &draw_state);
            let (axis, start) = match transition.style {
                TransitionStyle::WipeRight => (Vec2::X, behind),
                TransitionStyle::WipeUp => (Vec2::Y, behind),
                TransitionStyle::WipeLeft => (Vec2::X, 1.0 - ahead),
                TransitionStyle::WipeDown => (Vec2::Y, 1.0 - ahead),
                TransitionStyle::Iris if covered < 1.0 => {
                    let (outer, hole) = (size.length(), size.length() * 0.5 * (1.0 - covered));
                    pen.shape(
                        &Shape::Circle(outer),
                        Vec2::ZERO,
                        size,
                        Some(outer - hole),
                        color,
                    );
                    continue;
                }
                _ => {
                    pen.rect(-size, size * 3.0, color.with_alpha(0).mix(color, covered));
                    continue;
                }
            };
            let across = size * (1.0 - axis);
            pen.rect(
                size * axis * start - across,
                size * axis * covered + across * 3.0,
                color,
            );
        }
    }
}
