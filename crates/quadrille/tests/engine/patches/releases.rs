//! The types of two releases of one game. They are generic, so that a world knows only those that it
//! registers, and both releases fit in this one program.

use quadrille::ecs::value::{Value, from_value, to_value};

use super::*;

pub mod old {
    use super::*;

    #[component]
    pub struct Wallet<T> {
        pub pounds: T,
        pub lint: T,
    }

    #[data]
    #[derive(Default)]
    pub struct Takings {
        pub pounds: u32,
    }

    #[component]
    pub struct Till<T> {
        pub drawers: Vec<Takings>,
        pub owner: Option<Entity>,
        pub image: Option<AssetPath>,
        pub number: T,
    }
}

pub mod new {
    use super::*;

    #[component(renamed_from = "wallet", version = 2, migrate = to_pence)]
    pub struct Purse<T> {
        pub pence: T,
    }

    #[data(version = 2, migrate = to_pence)]
    #[derive(Default)]
    pub struct Takings {
        pub pence: u32,
    }

    #[component]
    pub struct Till<T> {
        pub drawers: Vec<Takings>,
        pub owner: Option<Entity>,
        pub image: Option<AssetPath>,
        #[serde(alias = "number")]
        pub serial: T,
        #[serde(default)]
        pub is_open: bool,
    }

    fn to_pence(_: u32, value: &mut Value) -> Result {
        let pounds: u32 = from_value(&value.remove_field("pounds").ok_or("no pounds")?)?;
        value.remove_field("lint");
        value.set_field("pence", to_value(&(pounds * 100))?);
        Ok(())
    }
}

pub fn with_types(app: App, is_new: bool) -> App {
    app.setup(move |game| {
        let world = game.world_mut();
        if is_new {
            world.register::<new::Purse<u32>>()?;
            return world.register::<new::Till<u32>>();
        }
        world.register::<old::Wallet<u32>>()?;
        world.register::<old::Till<u32>>()
    })
}

/// The save as a program without the new types would have written it.
pub fn of_old_release(save: &Save) -> Result<Save> {
    let mut tree = save.to_value()?;
    let types = tree.field_mut("types").unwrap();
    types.set_field("listed", Value::Seq(Vec::new()));
    Save::from_value(&tree)
}
