//! Turns the query of the page's address into a command line.
//!
//! Anyone can send a player a link, so a flag here may name only a file in the page's own folder.
//! That keeps it away from other sites, and from the player's saves.

use quadrille_ecs::{Error, Result};

/// What follows a flag's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagValue {
    /// Nothing.
    None,
    /// The path of a file.
    File,
    /// Any other value.
    Text,
}

/// The query of an address, as a command line.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct AddressFlags {
    /// One for each flag, without the program's name.
    pub arguments: Vec<String>,
    /// The names that are no flags. Sites such as itch.io add names of their own to an address.
    pub ignored: Vec<String>,
}

/// Reads the query's names and values. `look_up` tells whether a name is a flag, and of what kind.
pub fn flags_from_address<S: AsRef<str>>(
    query: impl IntoIterator<Item = (S, S)>,
    look_up: impl Fn(&str) -> Option<FlagValue>,
) -> Result<AddressFlags> {
    let mut flags = AddressFlags::default();
    for (name, value) in query {
        let (name, value) = (name.as_ref(), value.as_ref());
        match look_up(name) {
            None => flags.ignored.push(name.to_owned()),
            Some(kind) if is_outside_folder(kind, value) => {
                return Err(Error::new(format!(
                    "`{name}` in the address must name a file in the page's folder"
                )));
            }
            Some(FlagValue::None) if value.is_empty() => flags.arguments.push(format!("--{name}")),
            Some(_) => flags.arguments.push(format!("--{name}={value}")),
        }
    }
    Ok(flags)
}

/// A plug-in's flag may take a path without saying so, and only an absolute one reaches the saves.
fn is_outside_folder(kind: FlagValue, value: &str) -> bool {
    let leaves = |part: &str| matches!(part, "" | "..") || part.contains([':', '\\']);
    value.starts_with('/') || kind == FlagValue::File && value.split('/').any(leaves)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_outside_the_pages_folder_is_refused() {
        let read = |path| flags_from_address([("save", path)], |_| Some(FlagValue::File));
        for path in [
            "/saves/Cave/slot-1.save",
            "../other/a.save",
            "a/../../b",
            "https://example.com/a",
            "//example.com/a",
            r"\saves\a",
            "",
        ] {
            assert!(read(path).is_err(), "{path}");
        }
        assert_eq!(
            read("runs/a b.save").unwrap().arguments,
            ["--save=runs/a b.save"]
        );
    }

    #[test]
    fn no_flag_takes_an_absolute_path() {
        let flags = flags_from_address([("out", "/saves/Cave/a.save")], |_| Some(FlagValue::Text));
        assert!(flags.is_err());
    }

    #[test]
    fn a_value_stays_one_argument() {
        let flags = flags_from_address([("seed", "1 --headless")], |_| Some(FlagValue::Text));
        assert_eq!(flags.unwrap().arguments, ["--seed=1 --headless"]);
    }
}
