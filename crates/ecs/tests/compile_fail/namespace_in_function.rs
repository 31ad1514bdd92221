fn main() {
    quadrille_ecs::namespace!("weather");
}
