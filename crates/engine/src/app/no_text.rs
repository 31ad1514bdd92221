//! Says why no text is drawn, in a build that draws everything else.

use glam::Vec2;
use quadrille_draw::{GameDrawing, Glyph, Text, Typesetter};
use quadrille_draw_list::Color;
use quadrille_markup::TextSpan;
use quadrille_runtime::Game;

pub(super) fn warn_of_text(game: &mut Game) {
    game.set_typesetter(NoTypesetter { has_warned: false });
}

struct NoTypesetter {
    has_warned: bool,
}

impl Typesetter for NoTypesetter {
    fn set(&mut self, _: &Text, _: &[TextSpan], _: Option<f32>) -> Option<Vec2> {
        if !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(
                "this build cannot draw text\n  help: turn on the `text` feature of `quadrille-engine`"
            );
        }
        Some(Vec2::ZERO)
    }

    fn glyphs(&mut self, _: f32, _: (Vec2, Vec2), _: Color, _: &mut dyn FnMut(Glyph)) {}
}
