//! Leaves in the wind, by the plug-in in `example-plugin`. F1 has its panel, and `--help` its flag.

use quadrille::{asset, prelude::*};

fn main() -> quadrille::Result {
    App::new("Windy")
        .plugin(weather::WeatherPlugin)
        .level(asset!("levels/windy.json"))
        .systems(Tick, exit_on_escape)
        .run_cli()
}
