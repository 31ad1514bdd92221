//! The Systems tab: each system's dependencies, its time against the frame budget, and a checkbox
//! that turns it off.

mod memory;

use std::time::Duration;

use egui::epaint::CubicBezierShape;
use egui::{Checkbox, Color32, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use quadrille_draw::Draw;
use quadrille_ecs::SystemInfo;
use quadrille_edit::read_only_reason;
use quadrille_runtime::{Frame, Game, Phase, Tick, Time};

use quadrille_editor_kit::theme::ROW;
use quadrille_editor_kit::{rows, theme};

pub use memory::MemoryPanel;

const PHASES: [(Phase, &str, Color32); 3] = [
    (Tick, "Tick", theme::BLUE),
    (Frame, "Frame", theme::GREEN),
    (Draw, "Draw", theme::VIOLET),
];

/// The room on the left for the graph's edges.
const GUTTER: f32 = 56.0;

/// The weight of a new time in the moving average that is shown, which keeps it readable.
const SMOOTHING: f32 = 0.1;

#[derive(Default)]
struct Listing {
    systems: Vec<SystemInfo>,
    milliseconds: Vec<f32>,
}

#[derive(Default)]
pub struct SystemsPanel {
    listings: [Listing; 3],
    ui_milliseconds: f32,
}

fn smooth(shown: &mut f32, time: Duration) {
    let share = if *shown == 0.0 { 1.0 } else { SMOOTHING };
    *shown += (time.as_secs_f32() * 1000.0 - *shown) * share;
}

/// Strips the `quadrille:` prefixes and the backquotes, which only error messages need.
fn plain(text: &str) -> String {
    text.replace("quadrille:", "").replace('`', "")
}

impl SystemsPanel {
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, ui_time: Duration) {
        smooth(&mut self.ui_milliseconds, ui_time);
        for (listing, (phase, ..)) in self.listings.iter_mut().zip(PHASES) {
            let schedule = game.schedule(phase);
            if listing.systems.len() != schedule.times().len() {
                listing.systems = schedule.systems();
                listing.milliseconds = vec![0.0; listing.systems.len()];
            }
            let times = listing.milliseconds.iter_mut().zip(schedule.times());
            times.for_each(|(shown, time)| smooth(shown, time));
        }
        let budget = 1000.0 / game.world().resource::<Time>().map_or(60.0, Time::rate) as f32;
        self.budget(ui, budget);
        ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (listing, (phase, name, color)) in self.listings.iter().zip(PHASES) {
                    if !listing.systems.is_empty() {
                        ui.colored_label(color, name);
                        listing.show(ui, game, phase, color, budget);
                    }
                }
            });
    }

    fn budget(&self, ui: &mut Ui, budget: f32) {
        let phases = self.listings.iter().zip(PHASES);
        let parts = phases
            .map(|(it, (_, name, color))| (name, color, it.milliseconds.iter().sum::<f32>().abs()));
        let parts = Vec::from_iter(parts.chain([("Editor", theme::WEAK, self.ui_milliseconds)]));
        let total: f32 = parts.iter().map(|part| part.2).sum();
        ui.horizontal(|ui| {
            let (bar, _) =
                ui.allocate_exact_size(vec2(ui.available_width() * 0.3, 10.0), Sense::hover());
            ui.painter().rect_filled(bar, 2, theme::SUNKEN);
            let color = if total > budget {
                theme::RED
            } else {
                theme::TEXT
            };
            ui.colored_label(color, format!("{total:.2} of {budget:.1} ms"));
            let mut left = bar.left();
            for (name, color, time) in parts {
                let right = left + bar.width() * time / budget.max(total);
                ui.painter()
                    .rect_filled(bar.with_min_x(left).with_max_x(right), 0, color);
                ui.colored_label(color, format!("{name} {time:.2}"));
                left = right;
            }
        });
    }
}

impl Listing {
    fn show(&self, ui: &mut Ui, game: &mut Game, phase: Phase, color: Color32, budget: f32) {
        let off = game.switched_off(phase);
        // `Frame` and `Draw` systems do not affect the simulation, so they can always be switched.
        let may_switch = phase != Tick || read_only_reason(game).is_none();
        let (top, mut hovered) = (ui.cursor().min, None);
        for (index, (system, &time)) in self.systems.iter().zip(&self.milliseconds).enumerate() {
            let (row, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
            if !ui.is_rect_visible(row) {
                continue;
            }
            if response.contains_pointer() {
                hovered = Some(index);
                ui.painter()
                    .rect_filled(row, 3, theme::RAISED.gamma_multiply(0.5));
            }
            let cell = |left: f32, width: f32| {
                Rect::from_min_size(row.min + vec2(GUTTER + left, 0.0), vec2(width, ROW))
            };
            let mut is_on = !off.contains(&system.key);
            let mut inside = ui.new_child(
                egui::UiBuilder::new()
                    .id_salt(&system.key)
                    .max_rect(cell(8.0, ROW)),
            );
            let switch = inside.add_enabled(may_switch, Checkbox::without_text(&mut is_on));
            if switch
                .accessible_name(format!("Run {}", system.key))
                .changed()
            {
                game.switch_system(phase, &system.key, is_on);
            }
            let ink = if is_on { theme::TEXT } else { theme::WEAK };
            rows::paint_text(ui, cell(32.0, 190.0), &plain(&system.key), ink);
            if system.triggers.is_none() {
                rows::paint_monospace(ui, cell(226.0, 80.0), &format!("{time:>7.3} ms"), ink);
                let bar = cell(310.0, 110.0).shrink2(vec2(0.0, 6.0));
                let length = (bar.width() * time / budget).clamp(1.0, bar.width());
                ui.painter().rect_filled(bar, 2, theme::SUNKEN);
                ui.painter()
                    .rect_filled(bar.with_max_x(bar.left() + length), 2, color);
            }
            let waits = self.waits(system);
            rows::paint_text(
                ui,
                row.with_min_x(cell(432.0, 0.0).left()),
                &plain(&waits.join(";  ")),
                theme::WEAK,
            );
            response.widget_info(|| {
                WidgetInfo::labeled(
                    Role::Label,
                    true,
                    format!("{}: {}", system.key, waits.join("; ")),
                )
            });
            if !waits.is_empty() {
                response.on_hover_text_at_pointer(waits.join("\n"));
            }
        }
        self.paint_graph(ui, top + vec2(GUTTER, ROW / 2.0), color, hovered);
    }

    fn waits(&self, system: &SystemInfo) -> Vec<String> {
        let waits = system.waits_for.iter();
        let waits =
            waits.map(|(index, reason)| format!("after {}: {reason}", self.systems[*index].key));
        system.triggers.iter().cloned().chain(waits).collect()
    }

    /// A dot for each system, and an arc from it to each that it waits for.
    fn paint_graph(&self, ui: &Ui, first: egui::Pos2, color: Color32, hovered: Option<usize>) {
        let dot = |index: usize| pos2(first.x, first.y + index as f32 * ROW);
        for (index, system) in self.systems.iter().enumerate() {
            for &(earlier, _) in &system.waits_for {
                let bulge = vec2(
                    (6.0 + 9.0 * (index - earlier) as f32).min(GUTTER * 1.25),
                    0.0,
                );
                let points = [
                    dot(earlier),
                    dot(earlier) - bulge,
                    dot(index) - bulge,
                    dot(index),
                ];
                let stroke = match hovered.is_some_and(|it| it == index || it == earlier) {
                    true => Stroke::new(2.0, theme::AMBER),
                    false => Stroke::new(1.2, color.gamma_multiply(0.7)),
                };
                (ui.painter()).add(CubicBezierShape::from_points_stroke(
                    points,
                    false,
                    Color32::TRANSPARENT,
                    stroke,
                ));
            }
            ui.painter().circle_filled(dot(index), 3.0, color);
        }
    }
}
