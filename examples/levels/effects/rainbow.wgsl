// Bands of colour that run along whatever is drawn.

var<private> speed = 0.5;

fn fragment(in: Fragment) -> vec4f {
    let phase = (in.position.x + in.position.y) / 80.0 - in.time * speed;
    let hue = 0.6 + 0.4 * cos(6.2832 * (phase + vec3(0.0, 0.33, 0.67)));
    return vec4(hue * (0.4 + 0.6 * in.color.g), in.color.a);
}
