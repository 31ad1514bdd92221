//! The answer to "who changed this?".

use std::time::Duration;

use egui::{RichText, Ui};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Error, Result, World};
use quadrille_edit::value_text;
use quadrille_editor_kit::field_ref::FieldRef;
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_runtime::{Blame, Culprit, Game};

/// How long the question may hold up the editor.
const TIMEOUT: Duration = Duration::from_secs(2);

pub struct BlameResult {
    pub field_ref: FieldRef,
    blame: Blame<Option<Value>>,
    /// The value after the change.
    value: Option<Value>,
}

impl BlameResult {
    pub fn find(game: &mut Game, field_ref: FieldRef) -> Result<Self> {
        if game.history().is_none() {
            return Err(Error::new("Turn on History to ask who changed a value"));
        }
        let blame = game.who_changed(|snapshot| field_ref.read_past(snapshot), TIMEOUT)?;
        Ok(Self {
            value: field_ref.read(game.world()),
            field_ref,
            blame,
        })
    }

    /// Returns `false` once the user has dismissed it.
    pub fn show(&self, ui: &mut Ui, world: &World, state: &mut EditorState) -> bool {
        let (name, tick) = (self.field_ref.name(world), self.blame.tick);
        let text = |value: &Option<Value>| {
            value.as_ref().map_or("nothing".into(), |it| {
                theme::truncated(&value_text(world, it))
            })
        };
        let verdict = match &self.blame.change {
            None => format!("Nothing has changed {name} since tick {tick}."),
            Some((culprit, before)) => {
                let who = match culprit {
                    Culprit::System(system) => format!("{system} in"),
                    Culprit::Engine => "the engine, outside the systems of".into(),
                    Culprit::Outside => "an edit before".into(),
                };
                format!(
                    "{name} was changed by {who} tick {tick}: {} → {}",
                    text(before),
                    text(&self.value)
                )
            }
        };
        ui.label(RichText::new(verdict).color(theme::GREEN));
        let links = ui.horizontal(|ui| {
            if self.blame.change.is_some() && ui.link(format!("Go to tick {tick}")).clicked() {
                state.request(EditorRequest::Seek(tick));
            }
            !ui.link("Dismiss").clicked()
        });
        links.inner
    }
}
