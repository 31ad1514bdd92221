//! The subcommands that work on a game's source: [`New`] writes a small game to start from,
//! [`Dev`] rebuilds a game as it plays, and [`Ship`] packs it for players. They need nothing of the
//! engine, so `cargo quadrille` installs quickly. The full `quadrille` command has them too.
//!
//! ```
//! #[derive(clap::Parser)]
//! enum Command {
//!     New(quadrille_cli::New),
//! }
//!
//! let parent = tempfile::tempdir()?;
//! let folder = parent.path().join("cave");
//! let Command::New(new) = clap::Parser::parse_from(["tool".as_ref(), "new".as_ref(), &*folder]);
//! new.run()?;
//! assert!(folder.join("src/main.rs").is_file());
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```

mod cargo;
mod dev;
mod error;
mod markup;
mod new;
mod ship;
mod stop;

pub use dev::Dev;
pub use new::New;
pub use ship::Ship;
pub use stop::Stop;
