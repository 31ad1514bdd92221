//! A least-recently-used cache with a memory budget. Each value is a pure function of its key, so
//! what is cached never changes a result.
//!
//! A game asks for the same keys in each tick. If they did not all fit, a plain LRU cache would
//! always evict the one that is asked for next, and never hit. So a value that is in use is never
//! evicted: once those alone fill the cache, new values replace each other in one overflow slot.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quadrille_ecs::Map;

/// Values that are no longer in use are dropped while the cache is larger than this.
const IDLE_BYTES: usize = 64 << 20;
/// What an entry takes besides its value.
const ENTRY_BYTES: usize = 256;

pub struct LruCache<K, V> {
    max_bytes: usize,
    contents: Mutex<Contents<K, V>>,
}

struct Contents<K, V> {
    entries: Map<K, Entry<V>>,
    /// The keys by their last use.
    order: Map<u64, K>,
    /// The latest value that did not fit.
    overflow: Option<(K, Arc<V>)>,
    bytes: usize,
    uses: u64,
    /// The number of uses when the last tick and this one began. Without ticks nothing is in use.
    ticks: Option<[u64; 2]>,
}

struct Entry<V> {
    value: Arc<V>,
    bytes: usize,
    last_use: u64,
}

impl<K: Ord + Clone, V> LruCache<K, V> {
    /// The values that are in use may take up to `max_bytes`.
    pub fn new(max_bytes: usize) -> Self {
        let contents = Mutex::new(Contents {
            entries: Map::new(),
            order: Map::new(),
            overflow: None,
            bytes: 0,
            uses: 0,
            ticks: None,
        });
        Self {
            max_bytes,
            contents,
        }
    }

    /// A value is in use if it was asked for in this tick or the last.
    pub fn begin_tick(&self) {
        let mut contents = self.lock();
        let last = contents.ticks.map_or(0, |[_, this]| this);
        contents.ticks = Some([last, contents.uses]);
    }

    pub fn find(&self, key: &K) -> Option<Arc<V>> {
        self.lock().find(key)
    }

    /// `make` gives the value, and its size in bytes.
    pub fn get(&self, key: K, make: impl FnOnce() -> (V, usize)) -> Arc<V> {
        let mut contents = self.lock();
        (contents.find(&key)).unwrap_or_else(|| contents.put(key, make(), self.max_bytes))
    }

    /// Adds or replaces a value, which comes with its size in bytes.
    pub fn put(&self, key: K, value: (V, usize)) {
        self.lock().put(key, value, self.max_bytes);
    }

    /// Whether the key has a regular entry, which stays for as long as it is in use.
    pub fn has_room_for(&self, key: &K) -> bool {
        self.lock().entries.contains_key(key)
    }

    fn lock(&self) -> MutexGuard<'_, Contents<K, V>> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: Ord + Clone, V> Contents<K, V> {
    fn find(&mut self, key: &K) -> Option<Arc<V>> {
        let Some(entry) = self.entries.get_mut(key) else {
            let overflow = self.overflow.as_ref().filter(|overflow| overflow.0 == *key);
            return overflow.map(|overflow| Arc::clone(&overflow.1));
        };
        self.uses += 1;
        let key = self.order.remove(&entry.last_use)?;
        self.order.insert(self.uses, key);
        entry.last_use = self.uses;
        Some(Arc::clone(&entry.value))
    }

    fn put(&mut self, key: K, (value, bytes): (V, usize), max_bytes: usize) -> Arc<V> {
        let (value, bytes) = (Arc::new(value), bytes + ENTRY_BYTES);
        self.remove(&key);
        while self.bytes + bytes > IDLE_BYTES
            && let Some((&last_use, oldest)) = self.order.first_key_value()
            && self.ticks.is_none_or(|[last, _]| last_use <= last)
        {
            self.remove(&oldest.clone());
        }
        if self.bytes + bytes > max_bytes {
            self.overflow = Some((key, Arc::clone(&value)));
            return value;
        }
        (self.bytes, self.uses) = (self.bytes + bytes, self.uses + 1);
        self.order.insert(self.uses, key.clone());
        let entry = Entry {
            value: Arc::clone(&value),
            bytes,
            last_use: self.uses,
        };
        self.entries.insert(key, entry);
        value
    }

    fn remove(&mut self, key: &K) {
        if let Some(entry) = self.entries.remove(key) {
            self.order.remove(&entry.last_use);
            self.bytes -= entry.bytes;
        }
    }
}
