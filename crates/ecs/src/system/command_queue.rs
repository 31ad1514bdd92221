//! The buffer behind `Commands`: closures that will change the world, packed as bytes.
#![allow(unsafe_code)]

use crate::panics::Panics;
use crate::world::World;
use std::mem::MaybeUninit;

/// Runs the command at the address, or with no world drops it.
type Consume = unsafe fn(*const u8, Option<&mut World>);

#[derive(Clone, Copy)]
struct Header {
    consume: Consume,
    size: usize,
}

/// Queued changes to the world: what [`Commands`](super::Commands) is in a
/// [rule](crate::RuleParam) and inside [`par_for_each_with`](crate::Query::par_for_each_with), where
/// a spawn gives no id.
//
// The invariant: the bytes are a run of records, each a `Header` and then its command, unaligned.
// The commands are `Send`, and nothing reaches them through `&self`.
#[derive(Default)]
pub struct CommandQueue {
    bytes: Vec<MaybeUninit<u8>>,
}

impl CommandQueue {
    /// Queues any change to the world.
    #[inline]
    pub fn run<C: FnOnce(&mut World) + Send + 'static>(&mut self, command: C) {
        let header = Header {
            consume: |address, world| {
                // SAFETY: this function is stored only in the header in front of a `C`, and
                // `consume` calls it once, with that `C`'s address.
                let command = unsafe { address.cast::<C>().read_unaligned() };
                if let Some(world) = world {
                    command(world);
                }
            },
            size: size_of::<C>(),
        };
        let size = size_of::<Header>() + header.size;
        self.bytes.reserve(size);
        // SAFETY: `reserve` has made room for the header and the command past the end. Both are
        // written, unaligned, before the length covers them.
        unsafe {
            let record = self.bytes.as_mut_ptr().add(self.bytes.len());
            record.cast::<Header>().write_unaligned(header);
            record
                .add(size_of::<Header>())
                .cast::<C>()
                .write_unaligned(command);
            self.bytes.set_len(self.bytes.len() + size);
        }
    }

    pub(crate) fn append(&mut self, later: &mut CommandQueue) {
        // A rule keeps many of these queues, and one burst must not swell them all in turn.
        let kept = 4 * later.bytes.len().max(1024);
        self.bytes.append(&mut later.bytes);
        later.bytes.shrink_to(kept);
    }

    /// Runs or drops every command, even if some panic.
    pub(super) fn consume(&mut self, mut world: Option<&mut World>) {
        let mut panics = Panics::default();
        let mut place = 0;
        while place < self.bytes.len() {
            // SAFETY: the bytes are whole records, and `place` steps from the start of one to the
            // next. Nothing unwinds past `catch`, so each is consumed once before the buffer is
            // cleared.
            unsafe {
                let record = self.bytes.as_ptr().add(place).cast::<u8>();
                let Header { consume, size } = record.cast::<Header>().read_unaligned();
                place += size_of::<Header>() + size;
                panics.catch(|| consume(record.add(size_of::<Header>()), world.as_deref_mut()));
            }
        }
        self.bytes.clear();
        panics.resume();
    }
}

impl Drop for CommandQueue {
    fn drop(&mut self) {
        self.consume(None);
    }
}
