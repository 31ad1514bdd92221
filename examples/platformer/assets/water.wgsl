// Ripples what is under the water, and lays a reflection of the bank over it.

var<private> surface = 4.0;    // how far below the top the water begins
var<private> mirror = 0.6;     // how strong the reflection is there

fn fragment(in: Fragment) -> vec4f {
    // A unit of the world, as a share of the screen.
    let unit = abs(vec2(dpdx(in.screen.x) / dpdx(in.position.x), dpdy(in.screen.y) / dpdy(in.position.y)));
    // Whole rows move by whole units, to suit the pixel art.
    let depth = floor(in.uv.y * in.size.y) - surface;
    let from_bank = (0.5 - abs(in.uv.x - 0.5)) * in.size.x;
    let ripple = clamp(round(sin(depth * 0.8 + in.time * 3.0) * (0.8 + depth * 0.05)), -from_bank, from_bank);
    let under = behind(in.screen + vec2(ripple, 0.0) * unit).rgb;
    let above = behind(in.screen + vec2(ripple, -2.0 * depth - 2.0 * surface) * unit).rgb;
    let reflected = mix(under, above * vec3(0.8, 0.95, 1.1), mirror * (1.0 - in.uv.y));
    return vec4(reflected * (1.0 - 0.35 * in.uv.y), f32(depth >= 0.0));
}
