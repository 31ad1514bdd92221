//! Has cargo notice a new file among the assets, which are built into the executable. A development
//! build reads them from the disk as it starts, so it need not be built again.

fn main() {
    let is_debug = std::env::vars_os().any(|(name, _)| name == "CARGO_CFG_DEBUG_ASSERTIONS");
    if cfg!(feature = "dev") && is_debug {
        // With no such line, cargo would watch every file.
        println!("cargo::rerun-if-changed=build.rs");
    } else {
        println!("cargo::rerun-if-changed=assets");
    }
}
