//! The shooter as real processes on loopback.
#![cfg(feature = "default")]

mod relay;

use std::fmt::Write;
use std::net::{SocketAddr, UdpSocket};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use relay::Relay;

const LEVEL: &str = "--level shooter/assets/levels/sector-1.json";

/// Addresses that were free a moment ago.
fn free_addresses<const N: usize>() -> [SocketAddr; N] {
    let sockets = [(); N].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    sockets.map(|socket| socket.local_addr().unwrap())
}

/// In `flags`, `@` stands for the folder.
fn command(folder: &Path, flags: &str) -> Command {
    let flags = format!("--headless --checksum --threads 1 {flags}");
    let flags = flags
        .split(' ')
        .map(|flag| flag.replace('@', folder.to_str().unwrap()));
    let mut command = Command::new(env!("CARGO_BIN_EXE_shooter"));
    command.args(flags).env("QUADRILLE_DATA_DIR", folder);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn launch(folder: &Path, flags: &str) -> Child {
    command(folder, flags).spawn().unwrap()
}

/// The exit status, standard output and standard error.
fn finish(child: Child) -> (Option<i32>, String, String) {
    let output = child.wait_with_output().unwrap();
    let [out, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code(), out, log)
}

fn checksum(child: Child) -> String {
    let (status, out, log) = finish(child);
    assert!(status == Some(0) && out.starts_with("checksum "), "{log}");
    out
}

/// Two pilots who never rest. After a game over they play again.
fn script(ticks: u64) -> String {
    let (mut text, mut luck) = (String::new(), 5u64);
    let mut roll = |sides| {
        luck = (luck.wrapping_mul(6364136223846793005)).wrapping_add(1442695040888963407);
        (luck >> 33) % sides
    };
    for tick in (0..ticks).step_by(90) {
        _ = writeln!(text, "{tick} send choice \"play_again\"");
    }
    for player in 0..2 {
        for control in ["thrust", "brake", "turn_left", "turn_right", "fire"] {
            let mut tick = roll(30);
            while tick < ticks {
                let release = tick + 1 + roll(60);
                _ = writeln!(text, "{tick} player {player} press {control}");
                _ = writeln!(text, "{release} player {player} release {control}");
                tick = release + 1 + roll(90);
            }
        }
    }
    text
}

#[test]
fn short_match_through_a_bad_network_ends_as_the_offline_run_does() {
    play_through_a_bad_network(200);
}

#[test]
#[ignore = "takes minutes"]
fn long_match_through_a_bad_network_ends_as_the_offline_run_does() {
    play_through_a_bad_network(10_000);
}

/// Both players, a spectator, the match's replay and an offline run must end with one checksum.
fn play_through_a_bad_network(ticks: u64) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("pilots.txt"), script(ticks)).unwrap();
    let [first, second, watcher] = free_addresses();
    let relay = Relay::between([first, second]);
    let [to_second, to_first] = relay.addresses;

    let game = format!("{LEVEL} --seed 7 --ticks {ticks}");
    let played = format!("{game} --input @/pilots.txt");
    // A wide window keeps the match from waiting on the delay, and a busy machine needs patience.
    let networked = format!("{played} --prediction 30 --timeout 60");
    let machines = [
        format!("{networked} --listen {first} --peer {to_second} --player 0 --spectator {watcher}"),
        format!(
            "{networked} --listen {second} --peer {to_first} --player 1 --record @/match.replay"
        ),
        format!("{game} --listen {watcher} --peer {first} --spectate --timeout 60"),
    ];
    let checksums = machines.map(|flags| launch(folder, &flags)).map(checksum);
    let counts = relay.stop();
    let offline = checksum(launch(folder, &format!("{played} --local-players 2")));
    println!("{ticks} ticks: {counts:?}, {offline}");
    assert_eq!(checksums, [(); 3].map(|()| offline.clone()));
    assert_eq!(checksum(launch(folder, "--replay @/match.replay")), offline);
    assert!(counts.lost > 0 && counts.doubled > 0 && counts.reordered > 0);
}

#[test]
fn each_player_has_their_own_language_and_menu_and_the_same_checksum() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, addresses) = (folder.path(), free_addresses::<2>());
    // The first opens the options, where keys fly no ship, while the second flies.
    let keys = ["Escape", "Down", "Enter", "W"]
        .iter()
        .zip((5..).step_by(8));
    let script = String::from_iter(
        keys.map(|(key, tick)| format!("{tick} press {key}\n{} release {key}\n", tick + 4)),
    );
    std::fs::write(folder.join("0.txt"), script).unwrap();
    std::fs::write(folder.join("1.txt"), "5 press W").unwrap();
    let game = format!("{LEVEL} --seed 7 --ticks 60");
    let machines = [0, 1].map(|player| {
        let (own, peer, language) = (addresses[player], addresses[1 - player], ["ja", "ar"][player]);
        let part = format!("--listen {own} --peer {peer} --player {player} --timeout 60 --language {language}");
        launch(folder, &format!("{game} {part} --input @/{player}.txt --record @/{player}.replay --dump-local @/{player}.json"))
    });
    let [first, second] = machines.map(checksum);
    assert_eq!(
        [&first, &second],
        [&checksum(launch(folder, "--replay @/0.replay")); 2]
    );
    let has_menu = |file| {
        let dump: serde_json::Value =
            serde_json::from_slice(&std::fs::read(folder.join(file)).unwrap()).unwrap();
        dump["entities"].to_string().contains("quadrille-settings")
    };
    assert_eq!([has_menu("0.json"), has_menu("1.json")], [true, false]);
}

#[test]
fn three_players_go_on_in_step_when_the_fourth_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let addresses = free_addresses::<4>();
    let machines = [0, 1, 2, 3].map(|player| {
        let own = addresses[player];
        let others = addresses.iter().filter(|&&other| other != own);
        let peers = String::from_iter(others.map(|peer| format!(" --peer {peer}")));
        let ticks = if player == 3 { 20 } else { 60 };
        let part = format!("--listen {own}{peers} --player {player} --timeout 60");
        let flags = format!("{LEVEL} --ticks {ticks} {part} --dump @/{player}.json");
        launch(folder.path(), &flags)
    });
    let [first, second, third, leaver] = machines.map(finish);
    assert_eq!(leaver.0, Some(0), "{}", leaver.2);
    for (status, out, log) in [&first, &second, &third] {
        assert_eq!((*status, out), (Some(0), &first.1), "{log}");
        let farewell = format!("player 3 at {} has left", addresses[3]);
        assert!(log.contains(&farewell), "{log}");
    }
    let ships = |file| {
        let dump = std::fs::read_to_string(folder.path().join(file)).unwrap();
        dump.matches(r#""pilot":"#).count()
    };
    assert_eq!([ships("3.json"), ships("0.json")], [4, 3]);
}

#[test]
fn file_that_differs_gives_a_desync_whose_saves_show_where() {
    let addresses = free_addresses::<2>();
    let folders = [0, 1].map(|_| tempfile::tempdir().unwrap());
    let machines = [0, 1].map(|player| {
        let folder = folders[player].path();
        let first = r#"{ "waves": { "name": "Calm", "next": "next.json", "list": [{}] } }"#;
        let next = format!(r#"{{ "name": "buoy", "position": [{player}, 5] }}"#);
        std::fs::write(folder.join("first.json"), first).unwrap();
        std::fs::write(folder.join("next.json"), next).unwrap();
        let (own, peer) = (addresses[player], addresses[1 - player]);
        let part = format!("--listen {own} --peer {peer} --player {player} --timeout 60");
        let mut command = command(folder, &format!("--level first.json --ticks 2000 {part}"));
        // The level's path is in the world, so it must be the same from each game's folder.
        command
            .current_dir(folder)
            .env("CARGO_MANIFEST_DIR", folder);
        command.spawn().unwrap()
    });
    let [first, second] = machines.map(finish).map(|(status, out, log)| {
        assert!(status == Some(1) && out.is_empty(), "{log}");
        let (_, file) = log.split_once("is saved as ").expect(&log);
        quadrille::files::read_save(file.lines().next().unwrap()).unwrap()
    });
    let differences = first.diff(&second).unwrap();
    let lines = String::from_iter(differences.iter().map(|line| format!("{line}\n")));
    assert!(
        lines.contains("buoy") && lines.contains("position"),
        "{lines}"
    );
}

#[test]
fn mismatch_fails_both_sides_with_no_checksum() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = free_addresses();
    let machines = [
        format!("--ticks 9 --listen {first} --peer {second} --player 0 {LEVEL}"),
        format!("--ticks 9 --listen {second} --peer {first} --player 1"),
    ];
    for machine in machines.map(|flags| launch(folder.path(), &flags)) {
        let (status, out, log) = finish(machine);
        assert_eq!((status, &*out), (Some(1), ""));
        assert!(log.contains("the level differs"), "{log}");
    }
}

#[test]
fn silent_peer_and_bad_usage_are_told_apart_by_status() {
    let folder = tempfile::tempdir().unwrap();
    let mute = UdpSocket::bind("127.0.0.1:0").unwrap();
    let peer = mute.local_addr().unwrap();
    let own = "--listen 127.0.0.1:0";
    for (flags, expected, cause) in [
        (
            format!("{own} --peer {peer} --player 0 --timeout 0.1"),
            1,
            "no answer from",
        ),
        (
            format!("--listen {peer} --peer 127.0.0.1:1 --player 0"),
            1,
            "cannot listen",
        ),
        (format!("{own} --peer {peer} --player 2"), 2, "no player 2"),
        (format!("{own} --peer {peer}"), 2, "--player"),
        (
            format!("{own} --peer nowhere --player 0"),
            2,
            "an address and a port",
        ),
        (format!("--peer {peer} --player 0"), 2, "--listen"),
    ] {
        let (status, _, log) = finish(launch(folder.path(), &flags));
        assert!(
            status == Some(expected) && log.contains(cause),
            "{flags}: {log}"
        );
    }
}
