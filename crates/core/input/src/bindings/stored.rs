//! Keeps [`Bindings`] in step with the player's profile, which the game loop reads and writes.

use std::sync::Arc;

use quadrille_ecs::Result;

use super::Bindings;
pub use super::StoredBindings;

/// The key of the bindings in the profile.
pub const KEY: &str = "quadrille:bindings";

/// Whether [`sync`] has anything to do.
pub fn is_due(bindings: &Bindings) -> bool {
    bindings.is_unsaved || !bindings.is_loaded && !bindings.actions().is_empty()
}

/// Merges in what `read` gives, the first time, and returns what must be stored, if anything.
/// Changes that were made before the profile was read take priority over it.
pub fn sync(
    bindings: &mut Bindings,
    read: impl FnOnce() -> Result<Option<StoredBindings>>,
) -> Option<Arc<StoredBindings>> {
    if !std::mem::replace(&mut bindings.is_loaded, true) {
        match read().map(Option::unwrap_or_default) {
            Ok(mut stored) => {
                for (action, keys) in &bindings.choices.keys {
                    (stored.keys.entry(action.clone()).or_default()).extend(keys.clone());
                }
                stored.dead_zone = bindings.choices.dead_zone.or(stored.dead_zone);
                bindings.choices = Arc::new(stored);
            }
            Err(error) => tracing::warn!("the game's own keys are used: {error}"),
        }
    }
    std::mem::take(&mut bindings.is_unsaved).then(|| Arc::clone(&bindings.choices))
}
