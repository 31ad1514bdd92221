//! Serves one workload on Bevy.

mod crowd;
mod labels;
mod materials;
mod rollback;
mod sprites;

fn main() {
    if let Some(count) = engine_peers::scenes::whole_frames_asked() {
        return sprites::time_whole_frames(count);
    }
    match std::env::args().nth(1).as_deref() {
        Some("sprites") => sprites::serve(false),
        Some("sprites_sorted") => sprites::serve(true),
        Some("materials") => materials::serve(),
        Some("labels") => labels::serve(),
        Some("crowd") => crowd::serve(1),
        Some("crowd_2t") => crowd::serve(2),
        Some("rollback") => rollback::serve(),
        other => panic!("there is no workload {other:?}"),
    }
}
