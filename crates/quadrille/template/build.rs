//! Has cargo notice a new file among the assets, which are built into the executable.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
