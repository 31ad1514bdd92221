//! The Relations tab: which entity refers to which, and by what component.

use std::collections::BTreeSet;

use egui::{Id, Rect, Ui, vec2};
use quadrille_ecs::World;
use quadrille_edit::short_name;
use quadrille_editor_kit::cached::Cached;
use quadrille_editor_kit::links::{EntityLink, links};
use quadrille_editor_kit::rows::{self, VirtualList};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;

#[derive(Default)]
pub struct RelationsPanel {
    links: Cached<Vec<EntityLink>>,
    is_of_selection: bool,
    list: VirtualList,
}

impl RelationsPanel {
    pub fn show(&mut self, ui: &mut Ui, world: &World, state: &mut EditorState) {
        let selected = BTreeSet::from_iter(state.all_selected());
        let is_shown = |it: &&EntityLink| {
            !self.is_of_selection || selected.contains(&it.from) || selected.contains(&it.to)
        };
        let shown = Vec::from_iter(
            self.links
                .get(state.revision, || links(world))
                .iter()
                .filter(is_shown),
        );
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_of_selection, "Only the selection's");
            ui.weak(format!(
                "{} found. The scene shows the selection's as arrows.",
                theme::with_commas(shown.len())
            ));
        });
        let visible = self.list.show(ui, shown.len());
        for index in visible.rows.clone() {
            let (link, row, name) = (
                shown[index],
                visible.rect_of(index),
                short_name(shown[index].kind.name()),
            );
            let third = |place: f32| {
                Rect::from_min_size(
                    row.min + vec2(place * row.width() / 3.0, 0.0),
                    vec2(row.width() / 3.0, row.height()),
                )
            };
            rows::paint_text(
                &visible.ui,
                third(1.0).shrink2(vec2(4.0, 0.0)),
                &format!("{name}  →"),
                theme::VIOLET,
            );
            for (entity, cell, end) in
                [(link.from, third(0.0), "from"), (link.to, third(2.0), "to")]
            {
                let (path, color) = if world.contains(entity) {
                    (world.tree().path(entity), theme::TEXT)
                } else {
                    ("a dead entity".into(), theme::RED)
                };
                let id = Id::unique((index, end));
                if rows::selectable(
                    &visible.ui,
                    cell,
                    id,
                    &format!("{name} {end} {path}"),
                    selected.contains(&entity),
                )
                .clicked()
                {
                    state.select_entities([entity]);
                }
                rows::paint_text(&visible.ui, cell.shrink2(vec2(4.0, 0.0)), &path, color);
            }
        }
    }
}
