//! The program, with its files and its icon beside it.

use std::path::Path;

use crate::error::Result;
use crate::ship::contents::Contents;
use crate::ship::folder::Folder;

pub fn lay_out(folder: &mut Folder, contents: &Contents, program: &Path) -> Result {
    folder.copy_program(&contents.name, program)?;
    folder.copy_assets("", contents)?;
    // The game may have a file of that name already.
    if !folder.has("icon.png") {
        folder.write("icon.png", &contents.icon.png(256)?)?;
    }
    Ok(())
}
