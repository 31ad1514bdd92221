//! The workloads. Each takes a way to make a world, runs until its rounds end, and returns a
//! checksum that is the same for every library.

mod access;
mod frame;
mod iterate;
mod memory;
mod react;
mod relate;
mod saves;
mod threads;
mod wide;

pub use access::*;
pub use frame::*;
pub use iterate::*;
pub use memory::*;
pub use react::*;
pub use relate::*;
pub use saves::*;
pub use threads::*;
pub use wide::*;
