//! The layer, entity and tileset definitions of an LDtk project, which its levels refer to by id.

use quadrille_draw::{Region, Sprite};
use quadrille_ecs::{Map, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;
use quadrille_sheets::document::DocNode;

use crate::context::ImportContext;

pub struct LdtkProject<'a> {
    pub context: &'a ImportContext<'a>,
    file: AssetPath,
    layers: Map<i32, DocNode<'a>>,
    entities: Map<i32, DocNode<'a>>,
    tilesets: Map<i32, LdtkTileset<'a>>,
}

pub struct LdtkTileset<'a> {
    node: DocNode<'a>,
    image: Option<AssetPath>,
    /// The side of a tile.
    pub side: u32,
    /// The enum values that each tile is tagged with.
    pub tags: Map<u32, Vec<String>>,
    /// The text that is attached to each tile.
    pub data: Map<u32, String>,
}

impl<'a> LdtkProject<'a> {
    pub fn read(root: DocNode<'a>, context: &'a ImportContext<'a>) -> Result<Self> {
        let version = root.text("jsonVersion")?;
        if !version.starts_with("1.") {
            let what = format!("version {} of LDtk's format", quoted(&version));
            context.warnings.unsupported(root, what);
        }
        let definitions = root.need_child("defs")?;
        let by_number = |key| -> Result<Map<i32, DocNode<'a>>> {
            let all = definitions.list(key)?.into_iter();
            all.map(|node| Ok((node.need("uid")?, node))).collect()
        };
        let tilesets = by_number("tilesets")?.into_iter();
        Ok(Self {
            context,
            file: root.file(),
            layers: by_number("layers")?,
            entities: by_number("entities")?,
            tilesets: (tilesets.map(|(uid, node)| Ok((uid, LdtkTileset::read(node)?))))
                .collect::<Result<_>>()?,
        })
    }

    /// Paths are from the project, even in a level's own file.
    pub fn path(&self, node: DocNode, key: &str) -> Result<Option<AssetPath>> {
        Ok(node.get::<String>(key)?.and_then(|text| self.file(&text)))
    }

    pub fn file(&self, text: &str) -> Option<AssetPath> {
        (!text.is_empty()).then(|| self.file.sibling(text))
    }

    pub fn layer(&self, instance: DocNode) -> Result<DocNode<'a>> {
        find(&self.layers, instance, "layerDefUid").copied()
    }

    pub fn entity(&self, instance: DocNode) -> Result<DocNode<'a>> {
        find(&self.entities, instance, "defUid").copied()
    }

    pub fn tileset(&self, user: DocNode, key: &str) -> Result<&LdtkTileset<'a>> {
        find(&self.tilesets, user, key)
    }

    /// A tileset's image, if it has one that is not inside the editor.
    pub fn image(&self, tileset: &LdtkTileset) -> Option<AssetPath> {
        if tileset.image.is_none() {
            let what = "a tileset with no image file, such as LDtk's own icons,";
            self.context.warnings.unsupported(tileset.node, what);
        }
        tileset.image
    }

    /// A sprite for a rectangle of a tileset.
    pub fn sprite(&self, tile: Option<DocNode>) -> Result<Option<Sprite>> {
        let Some(tile) = tile else {
            return Ok(None);
        };
        let [x, y, width, height] = ["x", "y", "w", "h"].map(|key| tile.need(key));
        let region = Region::Rect([x?, y?, width?, height?]);
        let image = self.image(self.tileset(tile, "tilesetUid")?);
        Ok(image.map(|image| Sprite::new(image).with_region(region)))
    }
}

fn find<'m, T>(all: &'m Map<i32, T>, user: DocNode, key: &str) -> Result<&'m T> {
    let uid = user.need(key)?;
    (all.get(&uid))
        .ok_or_else(|| user.error(format!("the project defines nothing for `{key}` {uid}")))
}

impl<'a> LdtkTileset<'a> {
    fn read(node: DocNode<'a>) -> Result<Self> {
        let mut tags = Map::<u32, Vec<String>>::new();
        for tag in node.list("enumTags")? {
            let name: String = tag.need("enumValueId")?;
            for id in tag.list("tileIds")? {
                tags.entry(id.value()?).or_default().push(name.clone());
            }
        }
        let data = node.list("customData")?.into_iter();
        let data = data.map(|entry| Ok((entry.need("tileId")?, entry.text("data")?)));
        Ok(Self {
            node,
            image: node.path("relPath")?,
            side: node.need("tileGridSize")?,
            tags,
            data: data.collect::<Result<_>>()?,
        })
    }
}
