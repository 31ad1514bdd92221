// A bubble of hexagons, over which a wave spreads from where it was hit.

var<private> age = 0.0;                  // from 0 at the hit to 1 when it has faded
var<private> impact = vec2(1.0, 0.0);    // the way from the middle to the hit

// How near a point is to the edge of its hexagon, from 0 at the middle to 1.
fn hexagon_edge(point: vec2f) -> f32 {
    let period = vec2(1.0, sqrt(3.0));
    let first = (fract(point / period) - 0.5) * period;
    let second = (fract(point / period + 0.5) - 0.5) * period;
    let offset = abs(select(second, first, length(first) < length(second)));
    return 2.0 * max(offset.x, dot(offset, normalize(period)));
}

fn fragment(in: Fragment) -> vec4f {
    let point = (in.uv * 2.0 - 1.0) * vec2(1.0, -1.0);
    let height = sqrt(max(1.0 - dot(point, point), 0.0));
    let lines = smoothstep(0.7, 1.0, hexagon_edge(point * 5.0 / (1.0 + height * 0.7)));
    let behind_wave = (distance(point, impact) - age * 2.6) * 2.5;
    let wave = exp(-behind_wave * behind_wave);
    let rim = (1.0 - height) * (1.0 - height);
    let glow = rim + lines * (0.25 + wave) + wave * 0.35;
    return vec4(mix(in.color.rgb, vec3(1.0), wave * 0.6), saturate(glow) * (1.0 - age) * in.color.a);
}
