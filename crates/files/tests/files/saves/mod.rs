//! Saves, and a small game that has every sort of state to save.

mod bulk;
mod bulk_changes;
mod bulk_damage;
mod bulk_serde;
mod changes;
mod damage;
mod diff;
mod durability;
mod folder;
mod resuming;
mod town;
pub mod village;

use quadrille_ecs::Save;
use quadrille_save::{SaveForm, decode_save, encode_save};

const FORMS: [SaveForm; 2] = [SaveForm::Text, SaveForm::Binary];

fn through(form: SaveForm, save: &Save) -> Save {
    decode_save("slot", &encode_save(save, form).unwrap()).unwrap()
}

fn text_of(save: &Save) -> String {
    String::from_utf8(encode_save(save, SaveForm::Text).unwrap()).unwrap()
}

/// The text of `save` with each `(old, new)` replaced.
#[track_caller]
fn edited(save: &Save, edits: &[(&str, &str)]) -> quadrille_ecs::Result<Save> {
    let text = edits.iter().fold(text_of(save), |text, (old, new)| {
        assert!(text.contains(old), "no {old} in {text}");
        text.replace(old, new)
    });
    decode_save("slot", text.as_bytes())
}
