//! The platformer's files.

mod cast;
mod font;
mod grid;
mod map;
mod scenery;
mod sounds;
mod tiles;

use std::path::Path;

use crate::Result;

pub fn generate(folder: &Path) -> Result {
    let (images, audio) = (folder.join("images"), folder.join("sounds"));
    std::fs::create_dir_all(&images)?;
    std::fs::create_dir_all(&audio)?;
    for (name, grid) in [
        ("hero.png", cast::hero()),
        ("things.png", cast::things()),
        ("flag.png", cast::flag()),
        ("lift.png", scenery::lift()),
        ("door.png", scenery::door()),
        ("tree.png", scenery::tree()),
        ("sky.png", scenery::sky()),
        ("mountains.png", scenery::mountains()),
        ("hills.png", scenery::hills()),
        ("font.png", font::page()),
        ("tiles.png", tiles::sheet()),
    ] {
        grid.save(&images.join(name))?;
    }
    std::fs::write(images.join("hero.json"), cast::hero_tags()?)?;
    std::fs::write(folder.join("font.fnt"), font::description())?;
    std::fs::write(folder.join("tiles.tsx"), tiles::tileset())?;
    std::fs::write(folder.join("meadow.tmx"), map::tmx())?;
    sounds::generate(&audio)
}
