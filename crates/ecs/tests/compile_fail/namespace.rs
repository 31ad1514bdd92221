quadrille_ecs::namespace!("Bad Weather");

mod inner {
    quadrille_ecs::namespace!("weather");
}

fn main() {}
