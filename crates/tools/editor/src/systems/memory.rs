//! The Memory tab: how much memory each component type and the history take.

use egui::{Rect, Role, Sense, Ui, WidgetInfo, vec2};
use quadrille_ecs::reflect::ColumnUsage;
use quadrille_edit::short_name;
use quadrille_runtime::Game;

use quadrille_editor_kit::cached::Cached;
use quadrille_editor_kit::rows::{self, VirtualList};
use quadrille_editor_kit::theme::{self, ROW, with_commas};

#[derive(Default)]
pub struct MemoryPanel {
    usage: Cached<Vec<ColumnUsage>>,
    rows: VirtualList,
}

fn in_units(bytes: usize) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

impl MemoryPanel {
    pub fn show(&mut self, ui: &mut Ui, game: &Game) {
        let usage = self.usage.get(0, || {
            let mut usage = game.world().column_usage();
            usage.retain(|column| column.bytes > 0);
            usage.sort_by_key(|column| (std::cmp::Reverse(column.bytes), column.ty.name()));
            (usage, game.world().len() / 32)
        });
        ui.horizontal(|ui| {
            let total = usage.iter().map(|column| column.bytes).sum();
            ui.label(format!("Components {}", in_units(total)));
            game.history()
                .map(|history| ui.label(format!("·  History {}", in_units(history.size()))));
            ui.weak("·  What a value owns, such as a list's items, is not counted");
        });
        let (visible, most) = (
            self.rows.show(ui, usage.len()),
            usage.first().map_or(1, |it| it.bytes),
        );
        for row in visible.rows.clone() {
            let (ui, rect, column) = (&visible.ui, visible.rect_of(row), usage[row]);
            let cell = |left: f32, width: f32| {
                Rect::from_min_size(rect.min + vec2(left, 0.0), vec2(width, ROW))
            };
            let (name, holders, bytes) = (
                short_name(column.ty.name()),
                with_commas(column.holders),
                in_units(column.bytes),
            );
            rows::paint_text(ui, cell(0.0, 180.0), name, theme::TEXT);
            rows::paint_monospace(
                ui,
                cell(180.0, 140.0),
                &format!("{holders:>10} held"),
                theme::WEAK,
            );
            rows::paint_monospace(ui, cell(320.0, 80.0), &format!("{bytes:>9}"), theme::TEXT);
            let length = (rect.width() - 420.0).max(0.0) * column.bytes as f32 / most as f32;
            (ui.painter()).rect_filled(
                cell(410.0, length.max(1.0)).shrink2(vec2(0.0, 6.0)),
                2,
                theme::BLUE,
            );
            let response = ui.interact(rect, ui.make_persistent_id(row), Sense::hover());
            response.widget_info(|| {
                WidgetInfo::labeled(
                    Role::Label,
                    true,
                    format!("{name}: {holders} held, {bytes}"),
                )
            });
        }
    }
}
