//! An app: the program in `Contents/MacOS`, and its files in `Contents/Resources`.

use std::path::Path;
use std::process::Command;

use crate::cargo;
use crate::error::Result;
use crate::markup::escape;
use crate::ship::contents::Contents;
use crate::ship::folder::{Folder, safe_name};
use crate::ship::icon::Icon;
use crate::ship::licences;

const ICON: &str = "AppIcon.icns";

pub fn lay_out(folder: &mut Folder, contents: &Contents, program: &Path, notices: &str) -> Result {
    let app = format!("{}.app", safe_name(&contents.title));
    let resources = format!("{app}/Contents/Resources/");
    folder.copy_program(&format!("{app}/Contents/MacOS/{}", contents.name), program)?;
    folder.write(
        &format!("{app}/Contents/Info.plist"),
        plist(contents).as_bytes(),
    )?;
    folder.write(&format!("{resources}{ICON}"), &icns(&contents.icon)?)?;
    // A player moves the app alone to Applications.
    folder.write(
        &format!("{resources}{}", licences::FILE),
        notices.as_bytes(),
    )?;
    folder.copy_assets(&resources, contents)?;
    if cfg!(target_os = "macos") {
        // The linker's signature covers only the program, and macOS calls such an app damaged.
        let mut command = Command::new("codesign");
        command.args(["--force", "--sign", "-"]);
        cargo::output(command.arg(folder.path.join(app)))?;
    }
    Ok(())
}

fn plist(contents: &Contents) -> String {
    let version = contents
        .version_numbers()
        .map(|it| it.to_string())
        .join(".");
    let entries = [
        ("CFBundleDisplayName", &*contents.title),
        ("CFBundleExecutable", &contents.name),
        ("CFBundleIconFile", ICON),
        ("CFBundleIdentifier", &contents.identifier),
        ("CFBundleInfoDictionaryVersion", "6.0"),
        ("CFBundleName", &contents.title),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleShortVersionString", &version),
        ("CFBundleVersion", &version),
        ("LSApplicationCategoryType", "public.app-category.games"),
    ];
    let entry = |(key, text)| format!("  <key>{key}</key><string>{}</string>\n", escape(text));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n{}  \
         <key>NSHighResolutionCapable</key><true/>\n</dict>\n</plist>\n",
        entries.map(entry).concat()
    )
}

/// An .icns file is a chunk of chunks, each a PNG file whose tag says its size.
fn icns(icon: &Icon) -> Result<Vec<u8>> {
    let chunk =
        |tag: &[u8], body: &[u8]| [tag, &(8 + body.len() as u32).to_be_bytes(), body].concat();
    let sizes = [
        ("ic11", 32),
        ("ic12", 64),
        ("ic07", 128),
        ("ic08", 256),
        ("ic09", 512),
        ("ic10", 1024),
    ];
    let mut images = Vec::new();
    for (tag, side) in sizes {
        images.extend(chunk(tag.as_bytes(), &icon.png(side)?));
    }
    Ok(chunk(b"icns", &images))
}
