//! With the feature `entt`, compiles the C++ side of that adapter.

fn main() {
    println!("cargo::rerun-if-changed=entt");
    #[cfg(feature = "entt")]
    build_entt();
}

#[cfg(feature = "entt")]
fn build_entt() {
    println!("cargo::rerun-if-env-changed=ENTT_INCLUDE");
    let include = std::env::var("ENTT_INCLUDE").unwrap_or("../target/entt/include".into());
    assert!(
        std::path::Path::new(&include)
            .join("entt/entt.hpp")
            .exists(),
        "there is no entt/entt.hpp in {include}; run bench/peers/entt/fetch, or set ENTT_INCLUDE"
    );
    let mut build = cc::Build::new();
    build.cpp(true).std("c++20").file("entt/world.cpp");
    build.flag("-isystem").flag(&include);
    // Floats behave as Rust's do: no fused multiply-adds, no `errno` and no traps.
    build.flags(["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]);
    // By default, GCC stops inlining once a file has grown by a small share.
    build.flag_if_supported("--param=inline-unit-growth=400");
    if std::env::var("PROFILE").unwrap() == "release" {
        build.define("NDEBUG", None);
    }
    let flags = std::env::var("CARGO_ENCODED_RUSTFLAGS").unwrap();
    if let Some((_, cpu)) = flags
        .rsplit('\x1f')
        .find_map(|flag| flag.split_once("target-cpu="))
    {
        build.flag(format!("-march={cpu}"));
    }
    build.compile("entt_world");
}
