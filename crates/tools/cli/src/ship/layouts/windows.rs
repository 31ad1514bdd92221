//! The program with its files beside it. Its icon and its version are put into it after the build,
//! so that a game needs no build script and no resource compiler.

use std::fs;
use std::path::Path;

use editpe::constants::{
    CODE_PAGE_ID_EN_US, IMAGE_SUBSYSTEM_WINDOWS_GUI, LANGUAGE_ID_EN_US, VS_FILE_DESCRIPTION,
    VS_FILE_VERSION, VS_ORIGINAL_FILENAME, VS_PRODUCT_NAME, VS_PRODUCT_VERSION,
};
use editpe::types::{FixedFileInfo, VersionU16, VersionU32};
use editpe::{Image, VersionInfo, VersionStringTable};

use crate::error::Result;
use crate::ship::contents::Contents;
use crate::ship::folder::Folder;
use crate::ship::icon::Icon;

pub fn lay_out(folder: &mut Folder, contents: &Contents, program: &Path) -> Result {
    let name = format!("{}.exe", contents.name);
    let image = with_resources(program, contents, &name).map_err(|cause| {
        format!(
            "{}: cannot add the icon and the version: {cause}",
            program.display()
        )
    })?;
    folder.write(&name, image.data())?;
    folder.copy_assets("", contents)
}

fn with_resources(program: &Path, contents: &Contents, name: &str) -> Result<Image<'static>> {
    let mut image = Image::parse(fs::read(program)?)?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    resources.set_main_icon(ico(&contents.icon)?)?;
    resources.set_version_info(&version_info(contents, name))?;
    image.set_resource_directory(resources)?;
    // Windows then opens no console. The engine reads this field too, and logs to a file.
    image.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    Ok(image)
}

/// An .ico file: a header, an entry for each size, and then a PNG file for each.
fn ico(icon: &Icon) -> Result<Vec<u8>> {
    const SIDES: [usize; 6] = [256, 64, 48, 32, 24, 16];
    let (mut file, mut images) = (vec![0, 0, 1, 0, SIDES.len() as u8, 0], Vec::new());
    for side in SIDES {
        let (png, offset) = (icon.png(side)?, 6 + 16 * SIDES.len() + images.len());
        // 256 is written as 0. There is no palette, one plane, and 32 bits to a pixel.
        file.extend([side as u8, side as u8, 0, 0, 1, 0, 32, 0]);
        file.extend((png.len() as u32).to_le_bytes());
        file.extend((offset as u32).to_le_bytes());
        images.extend(png);
    }
    Ok([file, images].concat())
}

fn version_info(contents: &Contents, name: &str) -> VersionInfo {
    let [major, minor, patch] = contents.version_numbers().map(u32::from);
    let version = VersionU32 {
        major: major << 16 | minor,
        minor: patch << 16,
    };
    let strings = [
        (VS_FILE_DESCRIPTION, &*contents.title),
        (VS_FILE_VERSION, &contents.version),
        (VS_ORIGINAL_FILENAME, name),
        (VS_PRODUCT_NAME, &contents.title),
        (VS_PRODUCT_VERSION, &contents.version),
    ];
    let strings = strings.map(|(key, text)| (key.to_owned(), text.to_owned()));
    VersionInfo {
        info: FixedFileInfo {
            file_version: version,
            product_version: version,
            ..FixedFileInfo::default()
        },
        strings: vec![VersionStringTable {
            key: format!("{LANGUAGE_ID_EN_US:04X}{CODE_PAGE_ID_EN_US:04X}"),
            strings: strings.into_iter().collect(),
        }],
        vars: vec![VersionU16 {
            major: LANGUAGE_ID_EN_US,
            minor: CODE_PAGE_ID_EN_US,
        }],
    }
}
