//! The stated limits on size, nesting and expansion.

use quadrille_files::{Level, dump};

use crate::game::*;

#[test]
fn nesting_of_128_loads_and_129_does_not() {
    let nested = |depth: usize| {
        format!(
            r#"{{"nest": {}{}}}"#,
            "[".repeat(depth - 1),
            "]".repeat(depth - 1)
        )
    };
    assert_eq!(first::<Nest>(&nested(128)).0.len(), 1);
    let refusal = "1:137: nested deeper than the limit of 128";
    assert_errors(&[(&nested(129), refusal), (&nested(1_000_000), refusal)]);
}

#[test]
fn a_file_past_256_mb_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    let error = Level::read(file.path()).unwrap_err().to_string();
    assert!(
        error.ends_with(": the file is larger than the limit of 256 MB"),
        "{error}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_endless_pipe_is_refused() {
    use std::io::Write;
    use std::os::fd::AsRawFd;
    let (reader, mut writer) = std::io::pipe().unwrap();
    let feeder = std::thread::spawn(move || while writer.write_all(&[b' '; 1 << 16]).is_ok() {});
    let error = Level::read(format!("/dev/fd/{}", reader.as_raw_fd()))
        .unwrap_err()
        .to_string();
    assert!(
        error.ends_with(": the file is larger than the limit of 256 MB"),
        "{error}"
    );
    drop(reader);
    feeder.join().unwrap();
}

/// Prefabs `p0` to `p{count}`, each `body` with `@` for the one before, and `uses` of the last.
fn chain(count: usize, body: &str, uses: usize, backwards: bool) -> String {
    let link = |n: usize| {
        format!(
            r#""p{n}": {}"#,
            body.replace('@', &format!("\"p{}\"", n - 1))
        )
    };
    let mut prefabs: Vec<String> = (1..=count).map(link).collect();
    if backwards {
        prefabs.reverse();
    }
    let entities = format!(r#"{{"is": "p{count}"}},"#).repeat(uses);
    format!(
        r#"{{"prefabs": {{"p0": {{"size": 1}}, {}}}, "entities": [{entities}]}}"#,
        prefabs.join(",")
    )
}

#[test]
fn prefabs_that_explode_are_refused_before_they_expand() {
    let doubling = r#"{"children": [{"is": @}, {"is": @}]}"#;
    assert_eq!(load(&chain(3, doubling, 2, false)).1.len(), 30);
    for (text, limit) in [
        (chain(60, doubling, 1, false), "1000000 entities"),
        (chain(10, doubling, 1000, false), "1000000 entities"),
        (chain(100, r#"{"is": [@, @]}"#, 0, true), "256 MB"),
    ] {
        let error = error_of(&text);
        assert!(
            error.contains(&format!(": prefabs expand past the limit of {limit}")),
            "{error}"
        );
    }
}

#[test]
fn a_chain_of_128_prefabs_loads_and_a_longer_one_does_not() {
    for backwards in [false, true] {
        assert_eq!(
            first::<Size>(&chain(127, r#"{"is": @}"#, 1, backwards)),
            Size(1)
        );
        for count in [128, 10_000] {
            let error = error_of(&chain(count, r#"{"is": @}"#, 1, backwards));
            assert!(
                error.contains(": prefabs nest deeper than the limit of 128"),
                "{error}"
            );
        }
    }
}

#[test]
fn a_dump_is_refused_only_if_it_would_be_too_deep_to_load() {
    let (mut world, mut spawned) = load("[{}]");
    for depth in 2..=64 {
        let child = world.spawn(());
        world.set_parent(child, spawned.pop()).unwrap();
        spawned.push(child);
        if depth == 63 {
            assert_eq!(load(&dump(&world).unwrap()).1.len(), 63);
        }
    }
    let error = dump(&world).unwrap_err().to_string();
    assert!(
        error.ends_with(": a level nests at most 128 deep"),
        "{error}"
    );
}
