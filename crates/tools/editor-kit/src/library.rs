//! The game's files and their pictures, which are read only once a panel shows them.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::SystemTime;

use egui::{
    Align2, Context, FontId, Painter, Rect, ScrollArea, Sense, TextEdit, TextureHandle, Ui,
    WidgetInfo, vec2,
};
use quadrille_assets::Assets;
use quadrille_draw::{Atlas, Region, Sprite};
use quadrille_draw_list::Image;
use quadrille_formats::asset_path::AssetPath;

use crate::files::{self, FileKind, GameFile};
use crate::pictures::{ImagePart, upload};
use crate::{rows, theme};

/// How many seconds a list of the files is good for.
const LIST_LIFE: f64 = 2.0;
/// A texture that has not been asked for in this many frames is freed.
const TEXTURE_LIFE: u64 = 600;
const THUMBNAIL_SIDE: usize = 96;
const THUMBNAILS_A_FRAME: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TextureKey {
    Image(u64),
    Thumbnail(AssetPath, Option<SystemTime>),
}

/// The game's files and their pictures.
#[derive(Default)]
pub struct Library {
    assets: Assets,
    context: Option<Context>,
    files: Arc<[GameFile]>,
    listed_at: Option<f64>,
    /// Makes the next list, since a large folder would hold up a frame.
    listing: Option<JoinHandle<Vec<GameFile>>>,
    /// Each with the frame in which it was last asked for.
    textures: HashMap<TextureKey, (Option<(TextureHandle, ImagePart)>, u64)>,
    frame: u64,
    thumbnails_left: usize,
}

impl Library {
    /// Call it before the panels of each frame.
    pub fn begin_frame(&mut self, context: &Context, assets: &Assets) {
        (self.context, self.assets) = (Some(context.clone()), assets.clone());
        (self.frame, self.thumbnails_left) = (self.frame + 1, THUMBNAILS_A_FRAME);
        self.textures
            .retain(|_, it| it.1 + TEXTURE_LIFE > self.frame);
    }

    /// Has the next call of [`files`](Self::files) wait for a new list.
    pub fn forget_files(&mut self) {
        (self.listed_at, self.listing) = (None, None);
    }

    /// For when the graphics device that had the textures has gone.
    pub fn forget_textures(&mut self) {
        self.textures.clear();
    }

    /// The game's assets.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// The files, as they were about two seconds ago.
    pub fn files(&mut self) -> Arc<[GameFile]> {
        let now = self
            .context
            .as_ref()
            .map_or(0.0, |it| it.input(|input| input.time));
        if let Some(listing) = self.listing.take_if(|it| it.is_finished()) {
            (self.files, self.listed_at) = (listing.join().unwrap_or_default().into(), Some(now));
        }
        let (assets, known) = (self.assets.clone(), Arc::clone(&self.files));
        let list = move || files::list(&assets, &known);
        match self.listed_at {
            None => (self.files, self.listed_at) = (list().into(), Some(now)),
            Some(then) if now - then > LIST_LIFE && self.listing.is_none() => {
                self.listing = std::thread::Builder::new().spawn(list).ok()
            }
            Some(_) => {}
        }
        Arc::clone(&self.files)
    }

    fn texture(
        &mut self,
        key: TextureKey,
        image: impl FnOnce() -> Option<Arc<Image>>,
        most: usize,
    ) -> Option<ImagePart> {
        let context = self.context.as_ref()?;
        let most = most.min(context.input(|input| input.max_texture_side));
        let entry = (self.textures.entry(key))
            .or_insert_with(|| (image().and_then(|it| upload(context, &it, most)), 0));
        entry.1 = self.frame;
        entry.0.as_ref().map(|it| it.1)
    }

    /// The atlas at a path, if it is one and has loaded.
    pub fn atlas(&self, path: AssetPath) -> Option<Arc<Atlas>> {
        let is_atlas =
            ["json", "xml", "ase", "aseprite"].contains(&&*path.extension().to_lowercase());
        is_atlas.then(|| self.assets.get::<Atlas>(path).ready())?
    }

    /// The whole of an image, once it has loaded.
    pub fn image(&mut self, path: AssetPath) -> Option<ImagePart> {
        (!path.is_empty() && path.camera_name().is_none()).then_some(())?;
        let image = match self.atlas(path) {
            Some(atlas) => atlas.image().cloned(),
            None if ["json", "xml", "ase", "aseprite"]
                .contains(&&*path.extension().to_lowercase()) =>
            {
                None
            }
            None => self.assets.get::<Image>(path).ready(),
        }?;
        self.texture(TextureKey::Image(image.id()), || Some(image), usize::MAX)
    }

    /// What a sprite shows, unflipped.
    pub fn sprite(&mut self, sprite: &Sprite) -> Option<ImagePart> {
        let index = |atlas: Option<&Atlas>| match sprite.region {
            Region::Index(index) => Some(index),
            Region::Name(name) => atlas?.find(name),
            _ => Some(0),
        };
        if let Some(atlas) = self.atlas(sprite.image) {
            let region = atlas.regions().get(index(Some(&atlas))? as usize)?;
            let image = match region.image {
                _ if atlas.image().is_some() => sprite.image,
                AssetPath::NONE => sprite.image.sibling(atlas.image_name()),
                own => own,
            };
            let mut part = self.image(image)?.part(region.rect.map(u32::from));
            part.is_turned = region.rotated;
            return Some(part);
        }
        let whole = self.image(sprite.image)?;
        Some(
            match (sprite.region, sprite.grid.map(|it| it.map(u32::from))) {
                (Region::Rect(rect), _) => whole.part(rect.map(u32::from)),
                (_, Some([width, height])) => {
                    let (index, columns) =
                        (index(None)?, (whole.whole.x as u32).checked_div(width)?);
                    whole.part([
                        index.checked_rem(columns)? * width,
                        (index / columns).saturating_mul(height),
                        width,
                        height,
                    ])
                }
                _ => whole,
            },
        )
    }

    /// Paints a small picture of a file, or else the name of its kind. An image is read for this apart from
    /// the game's assets, which would keep it whole.
    pub fn paint_thumbnail(&mut self, painter: &Painter, room: Rect, file: GameFile) {
        let (key, assets) = (
            TextureKey::Thumbnail(file.path, file.modified),
            self.assets.clone(),
        );
        let picture = match file.kind {
            FileKind::Sheet => self.sprite(&Sprite::new(file.path)),
            FileKind::Image if self.thumbnails_left > 0 || self.textures.contains_key(&key) => {
                self.thumbnails_left -= usize::from(!self.textures.contains_key(&key));
                let decode = || {
                    quadrille_images::decode(&assets.disk().read(file.path).ok()?)
                        .ok()
                        .map(Arc::new)
                };
                self.texture(key, decode, THUMBNAIL_SIDE)
            }
            _ => None,
        };
        painter.rect_filled(room, 3, theme::SUNKEN);
        match picture {
            Some(picture) => picture.paint_within(painter, room.shrink(2.0)),
            None if room.width() < 40.0 => {}
            None => {
                _ = painter.text(
                    room.center(),
                    Align2::CENTER_CENTER,
                    file.kind.name(),
                    FontId::proportional(12.0),
                    theme::WEAK,
                )
            }
        }
    }

    /// A search box over a list of the files that `is_wanted` accepts. Returns the one that was chosen.
    pub fn picker(
        &mut self,
        ui: &mut Ui,
        is_wanted: impl Fn(FileKind) -> bool,
    ) -> Option<GameFile> {
        const HEIGHT: f32 = 32.0;
        let id = ui.make_persistent_id("wanted file");
        let mut wanted: String = ui.data(|it| it.get_temp(id)).unwrap_or_default();
        let field = ui.add(
            TextEdit::singleline(&mut wanted)
                .hint_text("Search")
                .desired_width(300.0),
        );
        let is_entered = field.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Enter));
        if ui.memory(|it| it.focused().is_none()) {
            field.request_focus();
        }
        field.accessible_name("Search files");
        let (all, top) = (self.files(), files::top_folder(&self.assets));
        let found = Vec::from_iter(
            all.iter()
                .filter(|it| is_wanted(it.kind) && has_words(it.path.as_str(), &wanted)),
        );
        let mut chosen = found.first().copied().copied().filter(|_| is_entered);
        found
            .is_empty()
            .then(|| ui.weak("No such file in the game's folder"));
        ScrollArea::vertical()
            .max_height(280.0)
            .show_rows(ui, HEIGHT, found.len(), |ui, rows| {
                for &file in &found[rows] {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(300.0, HEIGHT), Sense::click());
                    let name = file.path.relative_to(top);
                    response.widget_info(|| {
                        WidgetInfo::labeled(egui::Role::Button, true, format!("Choose {name}"))
                    });
                    if response.hovered() {
                        ui.painter().rect_filled(rect, 3, theme::RAISED);
                    }
                    self.paint_thumbnail(
                        ui.painter(),
                        rect.with_max_x(rect.left() + HEIGHT),
                        *file,
                    );
                    rows::paint_text(
                        ui,
                        rect.with_min_x(rect.left() + HEIGHT + 6.0),
                        &name,
                        theme::TEXT,
                    );
                    chosen = chosen.or(response.clicked().then_some(*file));
                }
            });
        ui.data_mut(|it| {
            it.insert_temp(
                id,
                if chosen.is_some() {
                    String::new()
                } else {
                    wanted
                },
            )
        });
        chosen
    }
}

/// Whether a text has each of the words of a search, in any letter case.
pub fn has_words(text: &str, search: &str) -> bool {
    search
        .split_whitespace()
        .all(|word| text.to_lowercase().contains(&word.to_lowercase()))
}
