//! The engine's WGSL, and the loader of a game's own. A game's shader is joined to the engine's, and
//! checked as WebGL2 would have it, with no GPU.
//!
//! ```
//! let text = "var<private> amount = 0.5;\nfn fragment(in: Fragment) -> vec4f { return in.color * amont; }";
//! let error = quadrille_shaders::compile("dim.wgsl", text).unwrap_err().to_string();
//! assert!(error.starts_with("dim.wgsl:2:56: "), "{error}");
//! let shader = quadrille_shaders::compile("dim.wgsl", &text.replace("amont", "amount"))?;
//! assert_eq!(shader.defaults, [0.5f32.to_bits()]);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod compile;
mod expected;
mod modules;
mod nesting;
mod values;
mod webgl2;

use quadrille_ecs::{IntoSystems, Result};
use quadrille_effects::ExpectedShaders;
use quadrille_formats::text::{check_size, decode_text};
use quadrille_runtime::{Game, Phase, Plugin};

pub use compile::compile;
pub use modules::{EngineShader, WORDS_IN_A_ROW};

const MAX_BYTES: u64 = 1 << 20;

/// Lets a game load WGSL files.
pub struct ShadersPlugin;

impl Plugin for ShadersPlugin {
    const NAME: &str = "quadrille:shaders";

    fn build(self, game: &mut Game) -> Result {
        (game.assets()).add_loader("a shader", &["wgsl"], |name, bytes| {
            check_size(name, bytes.len() as u64, MAX_BYTES)?;
            compile(name, &decode_text(name, &bytes)?)
        });
        (game.transients_mut()).resource_or_default::<ExpectedShaders>();
        (game.transients_mut()).resource_or_default::<expected::SearchedPrefabs>();
        let expect = expected::expect_shaders.named("quadrille:expect_shaders");
        game.add_systems(Phase::LATE_FRAME, expect)
    }
}
