//! A kind of file: a `.forecast` has a line `TICK X Y` for each change of the wind.

use quadrille::files::decode_text;
use quadrille::plugin::*;
use quadrille::prelude::*;

use crate::Wind;

/// Has the wind follow a `.forecast` file.
#[component]
pub struct Forecast(pub AssetPath);

/// A forecast as it was read. It is in the world, so it is saved, rewound and the same for all players.
#[component]
#[derive(PartialEq)]
pub(crate) struct Changes {
    file: AssetPath,
    winds: Map<u64, Vec2>,
}

pub(crate) fn follow(
    forecasts: Query<&Changes, With<Forecast>>,
    mut wind: ResMut<Wind>,
    time: Res<Time>,
) {
    for changes in &forecasts {
        if let Some(&velocity) = changes.winds.get(&time.tick()) {
            wind.0 = velocity;
        }
    }
}

pub(crate) struct ForecastImporter;

impl Importer for ForecastImporter {
    fn import(&self, world: &mut World, files: &Files) -> Result {
        let forecasts = world.query_ref::<(Entity, &Forecast, Option<&Changes>), ()>();
        let unread = (forecasts.iter())
            .filter(|(_, forecast, read)| read.is_none_or(|read| read.file != forecast.0));
        for (entity, file) in Vec::from_iter(unread.map(|it| (it.0, it.1.0))) {
            world.insert(entity, parse(file, &files.read(file)?, files)?)?;
        }
        Ok(())
    }

    fn update(&self, world: &mut World, files: &Files, merge: &mut Merge) -> Result {
        let read = world.query_ref::<(Entity, &Changes), ()>();
        for (entity, file) in Vec::from_iter(read.iter().map(|it| (it.0, it.1.file))) {
            let changes = (files.read(file)).and_then(|bytes| parse(file, &bytes, files));
            if let Some(changes) = merge.tolerate(changes)?
                && world.get(entity) != Some(&changes)
            {
                merge.count(1);
                world.insert(entity, changes)?;
            }
        }
        Ok(())
    }

    fn check(&self, path: AssetPath, bytes: &[u8], files: &Files) -> Option<Result<String>> {
        let describe = |changes: Changes| format!("a forecast of {} winds", changes.winds.len());
        (path.extension() == "forecast").then(|| parse(path, bytes, files).map(describe))
    }
}

fn parse(file: AssetPath, bytes: &[u8], files: &Files) -> Result<Changes> {
    let (name, mut winds) = (files.name(file), Map::new());
    for (line, number) in decode_text(&name, bytes)?.lines().zip(1..) {
        let change = match Vec::from_iter(line.split_whitespace())[..] {
            [] => continue,
            [tick, x, y] => tick.parse().ok().zip(velocity(x, y)),
            _ => None,
        };
        let (tick, wind) = change.ok_or(format!("{name}:{number}: expected `TICK X Y`"))?;
        winds.insert(tick, wind);
    }
    Ok(Changes { file, winds })
}

pub(crate) fn velocity(x: &str, y: &str) -> Option<Vec2> {
    Some(vec2(x.parse().ok()?, y.parse().ok()?)).filter(|wind| wind.is_finite())
}
