//! Joins the engine's WGSL files into whole modules. Each has the entry points `qd_place` and `qd_fill`.

const QUAD: &str = include_str!("wgsl/quad.wgsl");
const BINDINGS: &str = include_str!("wgsl/bindings.wgsl");
const MATERIAL: &str = include_str!("wgsl/material.wgsl");

/// The width of the texture that holds a draw list's words. Every WebGL2 allows it.
pub const WORDS_IN_A_ROW: u32 = 2048;

/// Stands before a game's text. The engine calls `fragment` under a condition, where browsers would
/// refuse `dpdx` and its kind.
pub(crate) const PRELUDE: &str = "diagnostic(off, derivative_uniformity);\n";

/// One of the engine's own modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EngineShader {
    /// Quads with no material or effect. It has the constants `QD_SLOTS` and `QD_SHAPES` to override.
    Plain,
    /// Quads of any kind, with the built-in effects.
    Styled,
    /// Lights with cones, shadows and normal maps.
    Lights,
    /// Passes over a whole picture.
    Post,
}

impl EngineShader {
    /// Its WGSL.
    pub fn source(self) -> String {
        match self {
            Self::Plain => [QUAD, include_str!("wgsl/plain.wgsl")].concat(),
            Self::Styled => with_entry_points(&with_declarations(""), "", false, false),
            Self::Lights => [QUAD, BINDINGS, include_str!("wgsl/lights.wgsl")].concat(),
            Self::Post => include_str!("wgsl/post.wgsl").into(),
        }
    }
}

/// A game's text, and all that it may refer to.
pub(crate) fn with_declarations(text: &str) -> String {
    [PRELUDE, text, "\n", QUAD, BINDINGS, MATERIAL].concat()
}

/// Completes what [`with_declarations`] gave. `loads` are the statements that set the game's values
/// from the words at `qd_at`.
pub(crate) fn with_entry_points(
    declared: &str,
    loads: &str,
    has_fragment: bool,
    has_vertex: bool,
) -> String {
    let mut source = format!(
        "{declared}{}const QD_HAS_FRAGMENT = {has_fragment};\nfn qd_load_values(qd_at: u32) {{\n{loads}}}\n",
        include_str!("wgsl/styled.wgsl")
    );
    if !has_fragment {
        source += "fn fragment(in: Fragment) -> vec4f { return in.color; }\n";
    }
    if !has_vertex {
        source += "fn vertex(in: Vertex) -> vec2f { return in.position; }\n";
    }
    source
}
