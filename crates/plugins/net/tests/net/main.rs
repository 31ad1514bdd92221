//! Whole matches in one thread, on a clock and a network that the test controls. Real processes
//! and sockets are in `examples/tests/network`.

mod agreement;
mod bad_packets;
mod cuts;
mod duel;
mod leaving;
mod local_data;
mod patterns;
mod playing;
mod presentation;
mod refusals;
mod rig;
