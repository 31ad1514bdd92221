//! The Assets tab: the game's files as thumbnails, to search and to drag into the scene or onto a field.

use egui::{ComboBox, Rect, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2};
use quadrille_editor_kit::files::{FileKind, GameFile, top_folder};
use quadrille_editor_kit::library::has_words;
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::{rows, theme};

const CARD: egui::Vec2 = vec2(96.0, 84.0);

#[derive(Default)]
pub struct AssetBrowser {
    search: String,
    kind: Option<FileKind>,
}

impl AssetBrowser {
    pub fn show(&mut self, ui: &mut Ui, state: &mut EditorState) {
        let files = state.library.files();
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("Search")
                    .desired_width(200.0),
            )
            .accessible_name("Search assets");
            let name = |kind: Option<FileKind>| kind.map_or("any kind".into(), FileKind::name);
            let kinds = ComboBox::from_id_salt("kind")
                .selected_text(name(self.kind))
                .show_ui(ui, |ui| {
                    for kind in std::collections::BTreeSet::from_iter(
                        files.iter().map(|it| Some(it.kind)).chain([None]),
                    ) {
                        ui.selectable_value(&mut self.kind, kind, name(kind));
                    }
                });
            kinds.response.accessible_name("Kind of asset");
            ui.weak("Drag a file into the scene or onto a field, or right-click it.");
        });
        let is_wanted = |it: &&GameFile| {
            self.kind.is_none_or(|kind| kind == it.kind)
                && has_words(it.path.as_str(), &self.search)
        };
        let found = Vec::from_iter(files.iter().filter(is_wanted));
        if files.is_empty() {
            let assets = state.library.assets();
            ui.weak(format!(
                "Put images, sounds and fonts in {}.",
                std::path::absolute(assets.locate(top_folder(assets)).join("."))
                    .unwrap_or_default()
                    .display()
            ));
        }
        let columns = (((ui.available_width() - 10.0) / (CARD.x + ui.spacing().item_spacing.x))
            as usize)
            .max(1);
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            CARD.y,
            found.len().div_ceil(columns),
            |ui, rows| {
                for row in found.chunks(columns).take(rows.end).skip(rows.start) {
                    ui.horizontal(|ui| row.iter().for_each(|&&file| card(ui, state, file)));
                }
            },
        );
    }
}

fn card(ui: &mut Ui, state: &mut EditorState, file: GameFile) {
    let rect = ui.allocate_space(CARD).1;
    let response = ui.interact(
        rect,
        ui.make_persistent_id(file.path.as_str()),
        Sense::CLICK | Sense::DRAG,
    );
    response.widget_info(|| {
        WidgetInfo::labeled(
            Role::Button,
            true,
            format!("Asset {}", file.path.file_name()),
        )
    });
    if response.hovered() {
        ui.painter().rect_filled(rect, 3, theme::RAISED);
    }
    let caption = Rect::from_min_max(rect.left_bottom() + vec2(3.0, -theme::ROW), rect.max);
    state.library.paint_thumbnail(
        ui.painter(),
        rect.with_max_y(caption.top()).shrink(2.0),
        file,
    );
    rows::paint_text(ui, caption, file.path.file_name(), theme::TEXT);
    response.dnd_set_drag_payload(file);
    if response.double_clicked() {
        state
            .requests
            .extend(uses(file).into_iter().next().map(|it| it.1));
    }
    response.context_menu(|ui| {
        state.requests.extend(
            uses(file)
                .into_iter()
                .filter(|it| ui.button(it.0).clicked())
                .map(|it| it.1),
        )
    });
    response.on_hover_text(file.path.as_str());
}

/// What can be done with a file. A double click does the first.
fn uses(file: GameFile) -> Vec<(&'static str, EditorRequest)> {
    let place = ("Put in the scene", EditorRequest::Place(file, None));
    match file.kind {
        FileKind::Image => vec![
            place,
            ("Make a tile layer", EditorRequest::Tiles(Some(file.path))),
        ],
        FileKind::Sound => vec![("Hear it", EditorRequest::Hear(file.path)), place],
        FileKind::Level => vec![("Open it", place.1)],
        _ => vec![place],
    }
}
