//! The shooter's files.

mod arabic;
mod kana;
mod scenery;
mod ships;
mod sounds;

use std::path::Path;

use crate::Result;

pub fn generate(folder: &Path) -> Result {
    let (images, audio) = (folder.join("images"), folder.join("sounds"));
    std::fs::create_dir_all(&images)?;
    std::fs::create_dir_all(&audio)?;
    for (name, canvas) in [
        ("ships.png", ships::ships()),
        ("icon.png", ships::icon()),
        ("flame.png", ships::flame()),
        ("shot.png", ships::shot()),
        ("power_ups.png", ships::power_ups()),
        ("lights.png", ships::lights()),
        ("rocks.png", scenery::rocks()),
        ("planets.png", scenery::planets()),
        ("nebula.png", scenery::nebula()),
        ("stars.png", scenery::stars()),
    ] {
        canvas.save(&images.join(name))?;
    }
    std::fs::write(folder.join("locales/ja/kana.ttf"), kana::font())?;
    std::fs::write(folder.join("locales/ar/arabic.ttf"), arabic::font())?;
    sounds::generate(&audio)
}
