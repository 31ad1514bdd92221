//! Serves one workload on Bevy.

mod crowd;
mod rollback;
mod sprites;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("sprites") => sprites::serve(false),
        Some("sprites_sorted") => sprites::serve(true),
        Some("crowd") => crowd::serve(1),
        Some("crowd_2t") => crowd::serve(2),
        Some("rollback") => rollback::serve(),
        other => panic!("there is no workload {other:?}"),
    }
}
