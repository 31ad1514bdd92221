//! A page that any static server can serve: the `page` folder of `quadrille-web`, the game's code,
//! its files end to end in game.data, and game.json, which tells the page what to fetch.

use std::fs;
use std::path::Path;

use serde_json::json;
use wasm_bindgen_cli_support::Bindgen;
use xxhash_rust::xxh3::xxh3_64;

use super::function_order::sort_functions;
use crate::error::{Result, cannot};
use crate::markup::escape;
use crate::ship::contents::Contents;
use crate::ship::crates::Crates;
use crate::ship::folder::{Folder, append, files_below, hash, is_hidden};

/// Whether the code keeps the names of its functions, for stack traces.
#[derive(Clone, Copy, PartialEq)]
pub enum Symbols {
    Kept,
    Stripped,
}

/// Returns the build's id, which changes with any of its files.
pub fn lay_out(
    folder: &mut Folder,
    contents: &Contents,
    program: &Path,
    crates: &Crates,
    symbols: Symbols,
) -> Result<String> {
    let host = crates.find("quadrille-web");
    let host = host.ok_or("the game lacks the crate `quadrille-web`\n  help: update Quadrille")?;
    let page = host
        .manifest_path
        .with_file_name("page")
        .into_std_path_buf();
    for name in files_below(&page, &|path| !is_hidden(path))? {
        if name != "index.html" && !name.ends_with(".d.ts") {
            append(&page.join(&name), &mut folder.create_file(&name)?)?;
        }
    }
    write_code(&folder.path, program, symbols)?;
    folder.write("icon.png", &contents.icon.png(256)?)?;

    let mut files = Vec::new();
    if !contents.loose.is_empty() {
        let mut data = folder.create_file("game.data")?;
        for path in &contents.loose {
            files.push((path, append(&contents.folder.join(path), &mut data)?));
        }
    }

    let index = page.join("index.html");
    let index = fs::read_to_string(&index).map_err(cannot("read", &index))?;
    let names = [&contents.title, &contents.version, &contents.identifier];
    let mut parts = json!([index, names, files]).to_string();
    for name in folder.files()? {
        parts += &format!("{name} {}", hash(&folder.path.join(&name))?);
    }
    let build = format!("{:016x}", xxh3_64(parts.as_bytes()));
    let manifest = json!({
        "title": contents.title,
        "version": contents.version,
        "identifier": contents.identifier,
        "build": build,
        "code": folder.path.join("game_bg.wasm").metadata()?.len(),
        "files": files,
    });
    folder.write("game.json", manifest.to_string().as_bytes())?;
    // The title goes in last, so that it is never searched for a placeholder.
    let index = (index.replace("{{build}}", &build)).replace("{{title}}", &escape(&contents.title));
    folder.write("index.html", index.as_bytes())?;
    Ok(build)
}

/// Writes game_bg.wasm, and game.js, through which it calls the browser.
fn write_code(folder: &Path, program: &Path, symbols: Symbols) -> Result {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(program).out_name("game").web(true)?;
    // The page calls `main` itself, to learn what it returns.
    bindgen.emit_start(false);
    bindgen.remove_producers_section(true);
    bindgen.generate(folder).map_err(|cause| {
        let help = "help: install this command from the version of Quadrille that the game has";
        format!("{}: wasm-bindgen: {cause:#}\n  {help}", program.display())
    })?;
    if symbols == Symbols::Stripped {
        let file = folder.join("game_bg.wasm");
        let code = fs::read(&file).map_err(cannot("read", &file))?;
        let code = sort_functions(&code).map_err(|cause| format!("{}: {cause}", file.display()))?;
        fs::write(&file, code).map_err(cannot("write", &file))?;
    }
    Ok(())
}
