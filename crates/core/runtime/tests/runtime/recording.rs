//! A recording that is written as it goes, and what is left of it when the writing stops.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use quadrille_testing::{TestClock, new_game};
use tempfile::tempdir;

use crate::arena::{Disk, *};

#[derive(Clone, Default)]
struct Output(Arc<Mutex<Vec<u8>>>);

impl Output {
    fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A disk whose clock has moved on a second whenever it is read, so that each tick is a piece.
struct SlowDisk(Disk, TestClock);

impl Platform for SlowDisk {
    fn now(&self) -> std::time::Duration {
        self.1.pass(1000);
        self.1.now()
    }

    fn locate(&self, path: &std::path::Path) -> std::path::PathBuf {
        self.0.locate(path)
    }

    fn save_folder(&self, title: &str) -> Result<quadrille_save::SaveFolder> {
        self.0.save_folder(title)
    }
}

/// A finished recording of the arena, with rewinds and a change between ticks. Also the game's checksum
/// after each piece but the last.
pub fn with_rewinds() -> Result<(Vec<u8>, Vec<u64>)> {
    let (folder, output) = (tempdir()?, Output::default());
    let mut game = arena(folder.path());
    game.set_platform(SlowDisk(
        Disk(folder.path().to_owned()),
        TestClock::default(),
    ));
    game.keep_history(1 << 24)?;
    let mut checksums = Vec::new();
    game.run_ticks(2)?;
    game.record_into(output.clone())?;
    // To the middle, to the start, and to before the start, each after some ticks.
    for rewind in [Some(4), Some(2), Some(1), None] {
        for key in [Key::Space, Key::P, Key::F5, Key::F9] {
            tap(&mut game, key);
            checksums.push(game.checksum()?);
        }
        rewind.map(|tick| game.seek(tick)).transpose()?;
    }
    game.world_mut().spawn(Fuse(50));
    checksums.extend(&play_everything(&mut game, folder.path())[1..]);
    game.finish_recording()?;
    let streamed = Replay::from_bytes("", &output.bytes())?;
    assert_eq!(streamed.ticks(), game.recording()?.ticks());
    Ok((output.bytes(), checksums))
}

#[test]
fn a_recording_that_is_cut_anywhere_plays_up_to_its_last_whole_piece() -> Result {
    let ((bytes, checksums), folder) = (with_rewinds()?, tempdir()?);
    let pieces = pieces_of(&bytes);
    assert_eq!(pieces.len(), checksums.len() + 1);
    let mut game = arena(folder.path());
    for (count, checksum) in (1..).zip(checksums) {
        let [end, next] = [count, count + 1].map(|count| of_pieces(&pieces[..count]).len());
        let whole = Replay::from_bytes("", &bytes[..end])?;
        for length in [end + 1, end + 15, end + 16, next - 1] {
            let replay = Replay::from_bytes("", &bytes[..length])?;
            assert!(replay.is_cut_short() && replay.ticks() == whole.ticks());
        }
        game.play(whole)?;
        game.run_ticks(u64::MAX)?;
        assert_eq!(game.checksum()?, checksum);
    }
    assert!(!Replay::from_bytes("", &bytes)?.is_cut_short());
    let error = Replay::from_bytes("run", &bytes[..40]).unwrap_err();
    assert_eq!(error.to_string(), "run: the replay is cut short");
    Ok(())
}

#[test]
fn damage_to_any_piece_is_refused_and_is_not_taken_for_a_cut() -> Result {
    let bytes = with_rewinds()?.0;
    let pieces = pieces_of(&bytes);
    let assert_damaged = |bytes: &[u8]| {
        let error = Replay::from_bytes("run", bytes).unwrap_err().to_string();
        assert!(error.starts_with("run: the replay is damaged"), "{error}");
    };
    for count in [0, 1, 20, pieces.len() - 1] {
        let [start, end] = [count, count + 1].map(|count| of_pieces(&pieces[..count]).len());
        for place in (start..start + 18).chain([end - 1]) {
            let mut bytes = bytes.clone();
            bytes[place] ^= 0x40;
            assert_damaged(&bytes);
        }
        assert_damaged(&[&bytes[..end], &bytes[start..]].concat());
        if end < bytes.len() {
            assert_damaged(&[&bytes[..start], &bytes[end..]].concat());
        }
    }
    assert_damaged(&[&bytes[..], b"\n"].concat());
    Ok(())
}

#[test]
fn pieces_come_four_times_a_second_even_in_a_pause_and_do_not_grow() -> Result {
    let ((mut game, clock), output) = (new_game(), Output::default());
    game.record_into(output.clone())?;
    assert!(output.bytes().is_empty());
    for _ in 0..100 {
        game.tick()?;
        clock.pass(50);
    }
    let written = || Replay::from_bytes("", &output.bytes()).unwrap().ticks();
    assert_eq!(written(), 0..96);
    let sizes = Vec::from_iter(pieces_of(&output.bytes()).iter().map(Vec::len));
    assert!(
        sizes[2..].iter().all(|&size| size <= sizes[1] + 8),
        "{sizes:?}"
    );
    game.frame_at(0.0)?;
    assert_eq!(written(), 0..100);
    Ok(())
}

#[test]
fn an_output_that_fails_does_not_end_the_game_and_is_reported_at_the_end() -> Result {
    let mut game = new_game().0;
    game.record_into(io::Cursor::new([0; 20]))?;
    game.run_ticks(5)?;
    assert!(game.finish_recording().is_err());
    assert_eq!(game.recording()?.ticks(), 0..5);
    Ok(())
}
