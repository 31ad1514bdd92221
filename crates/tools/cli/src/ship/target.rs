//! The machine that a game is shipped for, and whether this one has the tools to build for it.

use std::env::consts::{ARCH, OS};
use std::ffi::OsString;
use std::fs;

use tempfile::TempDir;

use crate::cargo;
use crate::error::Result;

const WASM: &str = "wasm32-unknown-unknown";
const USE_WORKFLOW: &str = "or with the workflow that `quadrille new` writes";

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    Windows,
    MacOs,
    Web,
}

impl System {
    /// The system that a Rust target, or one of the four short names, is for.
    fn of(name: &str) -> Option<Self> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        match name {
            _ if !name.chars().all(is_plain) || name.contains("android") => None,
            "web" | WASM => Some(Self::Web),
            _ if name == "linux" || name.contains("-linux-") => Some(Self::Linux),
            _ if name == "windows" || name.contains("-windows-") => Some(Self::Windows),
            _ if name == "macos" || name.ends_with("-apple-darwin") => Some(Self::MacOs),
            _ => None,
        }
    }

    /// Its short name, and the Rust target for it when this machine is of another system.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Linux => ("linux", "x86_64-unknown-linux-gnu"),
            Self::Windows => ("windows", "x86_64-pc-windows-gnu"),
            Self::MacOs => ("macos", "aarch64-apple-darwin"),
            Self::Web => ("web", WASM),
        }
    }
}

pub struct Target {
    /// As it was asked for, which is the name of its folder.
    pub name: String,
    pub triple: String,
    pub system: System,
}

impl Target {
    /// For clap, so that a wrong name is bad usage.
    pub fn check_name(name: &str) -> Result<String, &'static str> {
        (System::of(name).map(|_| name.into()))
            .ok_or("it must be linux, windows, macos, web, or a Rust target for one of those")
    }

    /// With no name, it is this machine.
    pub fn named(name: Option<&str>) -> Result<Self> {
        let about = cargo::output(&mut cargo::command("-vV"))?;
        let host = about.lines().find_map(|line| line.strip_prefix("host: "));
        let host = host.ok_or("`cargo -vV` does not name this machine's target")?;
        let system = System::of(name.unwrap_or(host));
        let system = system.ok_or_else(|| format!("cannot ship for {host}: pass `--target`"))?;
        let (short, foreign) = system.names();
        let triple = match name {
            Some(name) if name != short => name,
            _ if System::of(host) == Some(system) => host,
            _ => foreign,
        };
        Ok(Self {
            name: name.unwrap_or(short).into(),
            triple: triple.into(),
            system,
        })
    }

    /// Builds an empty program. That takes a moment, and goes by all of cargo's settings, such as a
    /// linker of the user's own.
    pub fn check_tools(&self, cargo_options: &[OsString]) -> Result {
        let package = TempDir::with_prefix("quadrille-probe-")?;
        let manifest = package.path().join("Cargo.toml");
        let text = "[package]\nname = 'probe'\nedition = '2024'\n[workspace]\n";
        fs::write(&manifest, text)?;
        fs::create_dir(package.path().join("src"))?;
        fs::write(package.path().join("src/main.rs"), "fn main() {}")?;
        let mut command = cargo::command("build");
        command.args(["--quiet", "--target", &self.triple]);
        command.arg("--manifest-path").arg(manifest);
        command.arg("--target-dir").arg(package.path().join("out"));
        command.args(cargo_options.iter().filter(|it| *it != "--locked"));
        let Err(said) = cargo::output(&mut command).map_err(|error| error.to_string()) else {
            return Ok(());
        };
        let (triple, linker) = (&self.triple, self.linker_help());
        let is_about_linking = said.contains("error: linker") || said.contains("error: linking");
        Err(match () {
            () if said.contains("E0463") => {
                let mut message = format!(
                    "Rust's target {triple} is not installed\n  help: rustup target add {triple}"
                );
                if self.system != System::Web && self.system.names().0 != OS {
                    message += &format!("\n  help: it needs a linker too: {linker}");
                }
                message
            }
            () if is_about_linking => {
                format!("{said}\nthere is no working linker for {triple}\n  help: {linker}")
            }
            () => format!("{said}\ncargo cannot build even an empty program for {triple}"),
        }
        .into())
    }

    fn linker_help(&self) -> String {
        let arch = self.triple.split('-').next().unwrap_or_default();
        let apt = |package: &str| {
            let package = package.replace('_', "-");
            format!("on Debian and Ubuntu, sudo apt-get install {package}")
        };
        match (self.system, OS) {
            (System::Web, _) => "it comes with Rust: rustup component add rustc".into(),
            (System::MacOs, "macos") => "xcode-select --install".into(),
            (System::MacOs, _) => {
                format!("Apple's SDK is needed, so ship on a Mac, {USE_WORKFLOW}")
            }
            (System::Linux, "linux") if arch == ARCH => apt("gcc libc6-dev"),
            (System::Linux, "linux") => format!(
                "{}\n  help: then export CARGO_TARGET_{}_LINKER={arch}-linux-gnu-gcc",
                apt(&format!("gcc-{arch}-linux-gnu")),
                self.triple.to_uppercase().replace('-', "_"),
            ),
            (System::Linux, _) => format!("ship on Linux, {USE_WORKFLOW}"),
            (System::Windows, "windows") if self.is_msvc() => {
                "winget install Microsoft.VisualStudio.2022.BuildTools --override \"--passive \
                 --wait --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended\""
                    .into()
            }
            (System::Windows, "windows") => "rustup component add rust-mingw".into(),
            (System::Windows, _) if self.is_msvc() => {
                "Microsoft's runs only on Windows, and `--target windows` takes MinGW's".into()
            }
            (System::Windows, "macos") => "brew install mingw-w64".into(),
            (System::Windows, _) => apt(&format!("gcc-mingw-w64-{arch}")),
        }
    }

    pub fn is_msvc(&self) -> bool {
        self.triple.ends_with("-msvc")
    }
}
