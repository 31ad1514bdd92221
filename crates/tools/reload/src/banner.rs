//! Draws a banner over the game with the errors of failed reloads and builds, until they are fixed.

use glam::vec2;
use quadrille_assets::Assets;
use quadrille_draw::{Draw, Text};
use quadrille_draw_list::Color;
use quadrille_ecs::Res;

const MAX_LINES: usize = 12;
const TEXT_SIZE: f32 = 14.0;
const LINE: f32 = 1.25 * TEXT_SIZE;
const MARGIN: f32 = 8.0;

pub fn draw(mut draw: Draw, assets: Res<Assets>) {
    let problems = assets.reload_log().status().problems;
    if problems.is_empty() {
        return;
    }
    let view = draw.window_size();
    // Lines are cut here, as the text's own wrapping would leave the height unknown.
    let width = ((view.x - 2.0 * MARGIN) / (0.6 * TEXT_SIZE)).max(1.0) as usize;
    let lines = problems.iter().flat_map(|problem| problem.lines());
    let lines = Vec::from_iter(lines.flat_map(|line| wrapped(line, width)).take(MAX_LINES));
    let size = vec2(view.x, lines.len() as f32 * LINE + 2.0 * MARGIN);
    let corner = vec2(0.0, view.y - size.y);
    let mut text = Text::new(lines.join("\n")).with_size(TEXT_SIZE);
    text.wrap = false;
    let mut brush = draw.on_window();
    brush.rect(corner, size, Color::rgba(110, 16, 16, 235));
    brush.text_in(&text, corner + MARGIN, size - 2.0 * MARGIN, Color::WHITE);
}

/// Pieces of at most `width` characters, cut at a space where there is one.
fn wrapped(line: &str, width: usize) -> impl Iterator<Item = &str> {
    // The compiler's underlines would not line up in a proportional font.
    let mut rest = line.trim_start_matches([' ', '|', '^']);
    std::iter::from_fn(move || {
        let end = match rest.char_indices().nth(width) {
            Some((end, _)) => rest[..end].rfind(' ').map_or(end, |space| space + 1),
            None => rest.len(),
        };
        let piece;
        (piece, rest) = rest.split_at(end);
        (!piece.is_empty()).then_some(piece)
    })
}
