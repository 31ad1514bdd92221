//! `ship` for the desktop, with the real cargo.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use serde_json::json;

use crate::project::{MANIFEST, Project, TITLE, assert_fails};

/// The side of a square PNG file, and its RGBA bytes.
fn decode(file: &[u8]) -> (usize, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let side = reader.next_frame(&mut bytes).unwrap().width as usize;
    (side, bytes)
}

#[cfg(target_os = "linux")]
#[test]
fn linux_gets_the_game_without_dev_and_its_files_notices_icon_and_version() {
    let project = Project::new();
    let mut icon = Vec::new();
    let mut writer = png::Encoder::new(&mut icon, 3, 1).write_header().unwrap();
    writer.write_image_data(&[10, 20, 30]).unwrap();
    writer.finish().unwrap();
    project.write("art/icon.png", icon);
    project.describe(json!({ "icon": "art/icon.png" }));
    project.succeeds("ship");

    let files = project.zipped("dist/cave-v1.2-beta-linux.zip", "dist/linux");
    let expected = "assets/unnamed.txt cave* icon.png levels/first.json third-party-licences.txt \
                    version.txt";
    assert_eq!(files.join(" "), expected);
    let played = Command::new(project.path("dist/linux/cave")).output();
    assert_eq!(played.unwrap().stdout, b"dev false, loud true\n");
    assert_eq!(project.read("dist/linux/version.txt"), "v1.2-beta\n");

    let (side, pixels) = decode(&fs::read(project.path("dist/linux/icon.png")).unwrap());
    let pixel = |x, y| &pixels[4 * (y * side + x)..][..4];
    assert_eq!(pixel(0, 128), [10, 10, 10, 255]);
    assert_eq!(pixel(255, 128), [30, 30, 30, 255]);
    assert_eq!(pixel(128, 0), [0; 4]);

    let notices = project.read("dist/linux/third-party-licences.txt");
    for text in [
        "letters 0.0.0: ISC AND OFL-1.1",
        "the crate's notice",
        "the font's notice",
        "the notice of the game's font",
        "Copyright (c) Ann\n\nPermission is hereby granted",
        "Apache License",
    ] {
        assert!(notices.contains(text), "{text}\n{notices}");
    }
    assert!(!notices.contains("the editor's") && !notices.contains("some code"));
}

#[cfg(target_os = "linux")]
#[test]
fn only_what_ship_wrote_is_ever_replaced() {
    let project = Project::new();
    for (name, refusal) in [
        ("dist", "must name a folder"),
        ("dist/linux", "did not write it"),
        ("dist/linux/deep/notes.txt", "did not write it"),
        ("dist/cave-v1.2-beta-linux.zip", "did not write it"),
    ] {
        project.write(name, "mine");
        project.fails("ship", refusal);
        assert_eq!(project.read(name), "mine");
        fs::remove_file(project.path(name)).unwrap();
    }
    project.succeeds("ship");
    let first_zip = fs::read(project.path("dist/cave-v1.2-beta-linux.zip")).unwrap();
    project.succeeds("ship");
    project.describe(json!({ "version": "", "files": [] }));
    project.succeeds("ship");
    assert!(!project.path("dist/linux/levels").exists());
    assert!(project.path("dist/cave-0.3.0-linux.zip").exists());
    assert!(fs::read(project.path("dist/cave-v1.2-beta-linux.zip")).unwrap() == first_zip);

    project.write("dist/linux/version.txt", "mine");
    project.fails("ship", "version.txt: it has changed since");
    assert_eq!(project.read("dist/linux/version.txt"), "mine");
}

#[test]
fn game_that_cannot_ship_whole_is_refused_before_its_release_build() {
    let project = Project::new();
    let outside = json!([{ "path": "../art/bat.png", "embedded": false }]);
    project.describe(json!({ "files": outside }));
    project.fails("ship", "\"../art/bat.png\", which is not inside");
    project.describe(json!({ "icon": "levels/first.json" }));
    project.fails("ship", "first.json: cannot make an icon");
    project.describe(json!({}));
    for (setting, message) in [
        ("include = ['music']", "music: cannot read"),
        ("includes = []", "unknown field `includes`"),
    ] {
        let manifest = format!("{MANIFEST}[package.metadata.quadrille]\n{setting}");
        project.write("Cargo.toml", manifest);
        project.fails("ship", message);
    }
    project.fails("ship --features dev", "the game has the editor");
    project.fails(
        "ship --bin mine",
        "no program `mine`\n  help: there is `cave`",
    );
    project.fails("ship -p mine", "no package `mine`");
    project.fails("ship --target ../up", "it must be linux, windows");
    fs::remove_file(project.path("description.json")).unwrap();
    project.fails("ship", "a bad level");
    project.write("src/main.rs", "fn main() {}");
    project.fails("ship", "must end in `App::run`");
    project.write("src/bin/tool.rs", "fn main() {}");
    project.fails("ship", "several programs: `cave`, `tool`");
    assert!(!project.path("dist").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn check_with_a_built_program_makes_no_development_build() {
    let project = Project::new();
    let mut rustc = Command::new("rustc");
    rustc.args(["src/main.rs", "-o", "built"]);
    assert!(
        rustc
            .current_dir(project.path(""))
            .status()
            .unwrap()
            .success()
    );
    project.succeeds("ship --check-with built --no-default-features --out shipped");
    assert!(!project.path("target/debug").exists());
    let played = Command::new(project.path("shipped/linux/cave")).output();
    assert_eq!(played.unwrap().stdout, b"dev false, loud false\n");
}

#[test]
fn missing_target_or_linker_gets_the_command_that_installs_it() {
    let project = Project::new();
    let rare = "s390x-unknown-linux-gnu";
    let help = format!("help: rustup target add {rare}");
    project.fails(&format!("ship --target {rare}"), &help);
    if cfg!(target_os = "linux") {
        let mut command = project.command("ship");
        command.env("RUSTFLAGS", "-C linker=no-such-linker");
        assert_fails(&mut command, "sudo apt-get install gcc");
    }
}

#[cfg(unix)]
#[test]
fn macos_gets_an_app_whose_title_stays_text() {
    let project = Project::new();
    project.build_for_this_machine();
    let settings = "[package.metadata.quadrille]\nidentifier = 'a.b'\ninclude = ['./levels/']";
    project.write("Cargo.toml", format!("{MANIFEST}{settings}"));
    project.succeeds("ship --target macos");
    let app = "_Cave_ & {{build}}__Co_.app/Contents/";
    let mut files = project.zipped("dist/cave-v1.2-beta-macos.zip", "dist/macos");
    files.retain(|name| !name.contains("_CodeSignature"));
    let expected = "@Info.plist @MacOS/cave* @Resources/AppIcon.icns @Resources/levels/draft.json \
        @Resources/levels/first.json @Resources/third-party-licences.txt third-party-licences.txt \
        version.txt";
    assert_eq!(files.join(" ").replace(app, "@"), expected);
    let plist = project.read(&format!("dist/macos/{app}Info.plist"));
    for (key, text) in [
        ("Name", "&lt;Cave&gt; &amp; {{build}}/&quot;Co&quot;"),
        ("Executable", "cave"),
        ("Identifier", "a.b"),
        ("ShortVersionString", "1.2.0"),
    ] {
        assert!(plist.contains(&format!("<key>CFBundle{key}</key><string>{text}</string>")));
    }
    let icons = fs::read(project.path(&format!("dist/macos/{app}Resources/AppIcon.icns"))).unwrap();
    assert_eq!(
        icons[..12],
        [b"icns", &(icons.len() as u32).to_be_bytes(), b"ic11"]
            .map(|it| *it)
            .concat()
    );
    assert_eq!(decode(&icons[16..]).0, 32);
}

#[test]
#[ignore = "needs Rust's target for Windows, and its linker"]
fn windows_gets_a_program_with_no_console_and_with_its_icon_and_version() {
    let project = Project::new();
    project.succeeds("ship --target windows");
    let files = project.zipped("dist/cave-v1.2-beta-windows.zip", "dist/windows");
    let expected =
        "assets/unnamed.txt cave.exe levels/first.json third-party-licences.txt version.txt";
    assert_eq!(files.join(" "), expected);
    let image = editpe::Image::parse_file(project.path("dist/windows/cave.exe")).unwrap();
    assert_eq!(
        image.subsystem(),
        editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI
    );
    let resources = image.resource_directory().unwrap();
    assert_eq!(decode(resources.get_main_icon().unwrap().unwrap()).0, 256);
    let version = resources.get_version_info().unwrap().unwrap();
    assert_eq!(version.strings[0].strings["ProductName"], TITLE);
    assert_eq!(version.strings[0].strings["ProductVersion"], "v1.2-beta");
    assert_eq!({ version.info.file_version.major }, 0x0001_0002);
}
