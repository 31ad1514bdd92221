//! Fills a box with a row for each of the game's actions.

use quadrille_ecs::prelude::*;
use quadrille_input::Bindings;
use quadrille_ui::{Dock, Label, Rebind};

/// Gives a local widget a `Rebind` for each action of each player. A row says the translation `action-NAME`, or else the name.
#[component(name = "quadrille:rebinds", requires(Dock))]
#[derive(Default, PartialEq, Eq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rebinds {
    /// How many players it has rows for, up to 8, if not those at this machine now.
    pub players: Option<usize>,
    /// The actions that it leaves out.
    pub except: Vec<String>,
}

/// `turn_left` as `Turn left`.
fn readable(name: &str) -> String {
    let mut letters = name.chars().map(|it| if it == '_' { ' ' } else { it });
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

pub(crate) fn fill(
    new: Entered<With<Rebinds>>,
    boxes: Query<&Rebinds>,
    bindings: Res<Bindings>,
    mut commands: Commands,
) {
    for (parent, rebinds) in new.iter().filter_map(|it| Some((it, boxes.get(it)?))) {
        let players = rebinds.players.unwrap_or(bindings.players()).min(8);
        for player in 0..players {
            if players > 1 {
                let heading =
                    commands.spawn(Label::key("quadrille-player").with_arg("number", player + 1));
                commands.set_parent(heading, parent);
            }
            for name in bindings
                .actions()
                .iter()
                .map(|it| it.name())
                .filter(|&name| !rebinds.except.iter().any(|it| it == name))
            {
                let mut row = Rebind::new(player, name);
                (row.text, row.key) = (readable(name), format!("action-{name}"));
                let row = commands.spawn(row);
                commands.set_parent(row, parent);
            }
        }
    }
}
