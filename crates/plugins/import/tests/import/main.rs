//! Maps and sheets that the tests write, imported into a game with no renderer.

mod aseprite;
mod aseprite_writer;
mod classes;
mod damage;
mod foreign;
mod ldtk;
mod objects;
mod order;
mod sheets;
mod tiled;

use std::path::Path;

use quadrille_ecs::prelude::*;
use quadrille_import::Imported;
use quadrille_runtime::{Game, Tick, Time};
use quadrille_space::Pose;
use quadrille_tiles::Properties;
use tempfile::TempDir;

/// A game, and the folder that it reads.
struct Played {
    game: Game,
    _folder: TempDir,
}

/// A game that has not started, and a folder of these files for it to read.
fn game_with(files: &[(&str, impl AsRef<[u8]>)]) -> (Game, TempDir) {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let mut game = quadrille_testing::game("import");
    game.add_plugin(quadrille_import::ImportPlugin).unwrap();
    game.assets().set_folder(folder.path());
    (game, folder)
}

/// A game that imports `map` at tick 2.
fn importing_in_a_tick(map: &'static str, files: &[(&str, &str)]) -> (Game, TempDir) {
    let (mut game, folder) = game_with(files);
    let enter = move |time: Res<Time>, mut commands: Commands| {
        if time.tick() == 2 {
            commands.spawn(quadrille_import::Import::new(map));
        }
    };
    game.add_systems(Tick, enter).unwrap();
    (game, folder)
}

/// Starts a game from the first of these files.
fn play(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Played> {
    let (mut game, folder) = game_with(files);
    let started = (game.spawn_level(Path::new(files[0].0))).and_then(|()| game.start());
    let prefix = format!("{}/", folder.path().display());
    started.map_err(|error| Error::new(error.to_string().replace(&prefix, "")))?;
    Ok(Played {
        game,
        _folder: folder,
    })
}

#[track_caller]
fn refusal(files: &[(&str, impl AsRef<[u8]>)]) -> String {
    play(files).err().expect("an error").to_string()
}

impl Played {
    /// The one entity whose path ends so.
    #[track_caller]
    fn find(&self, path: &str) -> Entity {
        let found = self.game.world().tree().glob(&format!("/**/{path}"));
        assert_eq!(found.len(), 1, "{path}");
        found[0]
    }

    #[track_caller]
    fn get<T: Component>(&self, path: &str) -> &T {
        self.game.world().get(self.find(path)).expect(path)
    }

    #[track_caller]
    fn has<T: Component>(&self, path: &str) -> bool {
        self.game.world().has::<T>(self.find(path))
    }

    /// Where in the world an entity is, to a thousandth.
    #[track_caller]
    fn place(&self, path: &str) -> [f32; 2] {
        let pose = Pose::of(self.game.world(), self.find(path)).unwrap();
        ((pose.position() * 1000.0).round() / 1000.0).to_array()
    }

    /// An entity's `Properties` as JSON.
    #[track_caller]
    fn properties(&self, path: &str) -> String {
        serde_json::to_string(self.get::<Properties>(path)).unwrap()
    }

    fn warnings(&mut self) -> String {
        let all = self.game.world_mut().query::<&Imported>().into_iter();
        Vec::from_iter(all.flat_map(|it| it.warnings().to_vec())).join("\n")
    }
}

/// A map of 3×2 cells of 16×16, with a sheet of eight tiles that `tiles` says more of.
fn tmx(tiles: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="8" columns="4"><image source="art/t.png"/>{tiles}</tileset>
{layers}
</map>"#
    )
}
