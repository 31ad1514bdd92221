//! Three ways to set the wind: a flag, a console command and a panel in the editor.

use quadrille::plugin::*;
use quadrille::prelude::*;

use crate::Wind;
use crate::forecast::velocity;

pub(crate) fn add(game: &mut Game) -> Result {
    #[cfg(feature = "editor")]
    game.add_panel("Weather", panel);
    game.add_command("wind", "X Y", "set the wind", command)?;
    let help = "Start with a wind of this speed, to the right";
    game.add_flag(Flag::with_value("wind", "SPEED", help, |game, speed| {
        let wind = velocity(speed, "0").ok_or("expected a number")?;
        game.world_mut().insert_resource(Wind(wind));
        Ok(())
    }))
}

fn command(context: &mut EditContext, words: &[String]) -> Result<String> {
    let wind = match words {
        [x, y] => velocity(x, y),
        _ => None,
    };
    let wind = wind.ok_or("expected two numbers")?;
    context.set_resource(Wind(wind))?;
    Ok(format!("the wind's speed is {}", wind.length()))
}

#[cfg(feature = "editor")]
fn panel(ui: &mut egui::Ui, context: &mut EditContext) -> Result {
    let before = *context.world().resource::<Wind>()?;
    let mut wind = before;
    let slider = egui::Slider::new(&mut wind.0.x, -300.0..=300.0);
    ui.add(
        slider
            .clamping(egui::SliderClamping::Edits)
            .text("eastward"),
    );
    if ui.button("Calm").clicked() {
        wind = Wind::default();
    }
    match wind == before {
        true => Ok(()),
        false => context.set_resource(wind),
    }
}
