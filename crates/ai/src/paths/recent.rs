//! A cache of what was used most recently. Its values follow from their keys, so what it holds
//! never changes a result.

use std::sync::{Arc, Mutex, PoisonError};

const MOST_ENTRIES: usize = 256;
/// The newest entry is kept whatever its size.
const MOST_BYTES: usize = 64 << 20;

/// The entries with their sizes, the latest last.
pub struct Recent<K, V>(Mutex<Vec<(K, Arc<V>, usize)>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V> Recent<K, V> {
    /// `make` gives the value, and its size in bytes.
    pub fn get(&self, key: K, make: impl FnOnce() -> (V, usize)) -> Arc<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(place) = entries.iter().rposition(|entry| entry.0 == key) {
            let value = Arc::clone(&entries[place].1);
            entries[place..].rotate_left(1);
            return value;
        }
        let (value, size) = make();
        let mut total = size + entries.iter().map(|entry| entry.2).sum::<usize>();
        while !entries.is_empty() && (total > MOST_BYTES || entries.len() >= MOST_ENTRIES) {
            total -= entries.remove(0).2;
        }
        let value = Arc::new(value);
        entries.push((key, Arc::clone(&value), size));
        value
    }
}
