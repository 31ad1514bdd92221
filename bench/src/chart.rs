//! Draws each row's ratio to its best peer as a bar, on a logarithmic scale.

use crate::catalog::{PEERS, QUADRILLE};
use crate::race::Outcome;
use crate::report::{best, mode_note};
use crate::sample::digits;

const WIDTH: f64 = 760.0;
const ROW: f64 = 17.0;
const TOP: f64 = 46.0;
/// Where a ratio of 1 lies, and how far a doubling moves from there.
const PARITY: f64 = 430.0;
const DOUBLING: f64 = 52.0;
/// A bar stops at this ratio or its inverse. Its label has the true one.
const WIDEST: f64 = 16.0;

struct Bar {
    name: String,
    peer: String,
    ratio: f64,
}

fn x_of(ratio: f64) -> f64 {
    PARITY + ratio.clamp(1.0 / WIDEST, WIDEST).log2() * DOUBLING
}

fn bars(outcomes: &[Outcome]) -> impl Iterator<Item = Bar> {
    let own = outcomes.iter().filter(|own| own.entry.library == QUADRILLE);
    own.filter_map(|own| {
        let peer = best(outcomes, &own.entry.workload, &PEERS)?;
        Some(Bar {
            name: format!("{}{}", own.entry.workload, mode_note(own)),
            peer: peer.entry.library.clone(),
            ratio: peer.figures.over(&own.figures).median(),
        })
    })
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}">{words}</text>"#)
}

pub fn draw<'a>(races: impl Iterator<Item = &'a [Outcome]>) -> String {
    let mut bars = Vec::from_iter(races.flat_map(bars));
    bars.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
    let height = TOP + ROW * bars.len() as f64 + 8.0;
    let title = "The best peer's time or memory over Quadrille's: to the right, Quadrille is ahead";
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="12">"#
        ),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
        text(WIDTH / 2.0, 18.0, "middle", title),
    ];
    for ratio in [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0] {
        let x = x_of(ratio);
        lines.push(format!(
            r##"<path d="M{x} {TOP}V{height}" stroke="#ddd"/>"##
        ));
        lines.push(text(x, TOP - 6.0, "middle", &format!("{ratio}×")));
    }
    for (row, Bar { name, peer, ratio }) in bars.iter().enumerate() {
        let (x, y) = (x_of(*ratio), TOP + ROW * row as f64);
        let colour = match ratio {
            1.05.. => "#1b7f5c",
            ratio if 1.0 / ratio <= 1.05 => "#888",
            _ => "#c8552b",
        };
        let middle = y + ROW / 2.0;
        lines.push(format!(
            r#"<path d="M{PARITY} {middle}H{x:.1}" stroke="{colour}" stroke-width="12"/>"#
        ));
        lines.push(text(8.0, y + 13.0, "start", name));
        let label = format!("{}× {peer}", digits(*ratio));
        lines.push(text(x.max(PARITY) + 6.0, y + 13.0, "start", &label));
    }
    lines.push("</svg>\n".into());
    lines.join("\n")
}
