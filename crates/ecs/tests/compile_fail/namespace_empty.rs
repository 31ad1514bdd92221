quadrille_ecs::namespace!("");

fn main() {}
