// Every pass that covers a rectangle of its target from other pictures. They share one shader, so that
// there is only one to compile. Places are in pixels from the top left.

// These mirror `PostMode`.
const COPY = 0u;
const BLUR = 1u;
const BRIGHT = 2u;
const GLOW = 3u;
const VIGNETTE = 4u;
const GRADE = 5u;
const CRT = 6u;
const PIXELATE = 7u;
const LIGHT = 8u;
const GROUP = 9u;

struct Post {
    // The two corners of the part of each source that may be read.
    first_limits: vec4f,
    second_limits: vec4f,
    settings: vec4f,
    // Each source's pixels to one of the target's.
    scales: vec2f,
    mode: f32,
    has_second: f32,
    unused: vec4f,
}

@group(0) @binding(0) var<uniform> post: Post;
@group(0) @binding(1) var clamping: sampler;
@group(1) @binding(0) var first_source: texture_2d<f32>;
@group(1) @binding(1) var second_source: texture_2d<f32>;

fn read(source: texture_2d<f32>, limits: vec4f, at: vec2f) -> vec4f {
    let place = clamp(at, limits.xy + 0.5, limits.zw - 0.5);
    return textureSampleLevel(source, clamping, place / vec2f(textureDimensions(source)), 0.0);
}

fn first(at: vec2f) -> vec4f {
    return read(first_source, post.first_limits, at * post.scales.x);
}

fn second(at: vec2f) -> vec4f {
    return read(second_source, post.second_limits, at * post.scales.y) * post.has_second;
}

fn blurred(at: vec2f, direction: vec2f, deviation: f32) -> vec4f {
    let reach = i32(ceil(deviation * 3.0));
    var sum = vec4(0.0);
    var total = 0.0;
    for (var tap = -reach; tap <= reach; tap++) {
        let weight = exp(-f32(tap * tap) / (2.0 * deviation * deviation));
        sum += first(at + direction * f32(tap)) * weight;
        total += weight;
    }
    return sum / total;
}

// What glows, at half the size. The second source has the emission.
fn bright(at: vec2f, threshold: f32) -> vec4f {
    var sum = vec3(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let place = at + vec2(f32(tap & 1u), f32(tap >> 1u)) * 0.5 - 0.25;
        let color = first(place).rgb;
        let above = (max(color.r, max(color.g, color.b)) - threshold) / max(1.0 - threshold, 0.01);
        sum += color * saturate(max(above, second(place).r));
    }
    return vec4(sum / 4.0, 0.0);
}

// The table has a square for each blue, with red to the right and green down.
fn graded(color: vec4f) -> vec4f {
    let side = post.second_limits.w;
    let place = saturate(color.rgb / max(color.a, 1e-6)) * (side - 1.0);
    let at = place.rg + 0.5 + vec2(floor(place.b) * side, 0.0);
    let next = vec2(select(side, 0.0, place.b >= side - 1.0), 0.0);
    return vec4(mix(second(at).rgb, second(at + next).rgb, fract(place.b)) * color.a, color.a);
}

// `centered` runs from -1 to 1 across the picture.
fn tube(at: vec2f, centered: vec2f, strength: f32, line: f32) -> vec4f {
    let half = (post.first_limits.zw - post.first_limits.xy) * 0.5;
    let bent = centered * (1.0 + 0.04 * strength * centered.yx * centered.yx);
    let inside = saturate((1.0 - abs(bent)) * half + 0.5);
    let color = first(post.first_limits.xy + (bent + 1.0) * half);
    let place = at - post.first_limits.xy;
    let scan = 0.5 + 0.5 * cos(place.y / line * 6.283185307);
    let phosphors = vec3f(vec3(u32(place.x * 3.0 / line) % 3u) != vec3(0u, 1u, 2u));
    let dimmed = (1.0 - 0.4 * strength * scan) * (1.0 - 0.2 * strength * phosphors) * (1.0 + 0.3 * strength);
    return vec4(color.rgb * dimmed * inside.x * inside.y, color.a);
}

@vertex
fn qd_place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn qd_fill(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = pixel.xy;
    let settings = post.settings;
    let corner = post.first_limits.xy;
    let centered = (at - corner) / (post.first_limits.zw - corner) * 2.0 - 1.0;
    let mode = u32(post.mode);
    if mode == BLUR {
        return blurred(at, settings.xy, settings.z);
    } else if mode == BRIGHT {
        return bright(at, settings.x);
    } else if mode == CRT {
        return tube(at, centered, settings.x, settings.y);
    } else if mode == PIXELATE {
        return first(corner + floor((floor((at - corner) / settings.x) + 0.5) * settings.x) + 0.5);
    }
    let color = first(at);
    if mode == GLOW {
        return vec4((color.rgb + second(at).rgb) * settings.x, 0.0);
    } else if mode == VIGNETTE {
        let dimmed = settings.x * smoothstep(0.3, 1.0, length(centered) / sqrt(2.0));
        return vec4(color.rgb * (1.0 - dimmed), color.a);
    } else if mode == GRADE {
        return graded(color);
    } else if mode == LIGHT {
        // The blend state multiplies by this.
        return vec4(saturate(color.rgb + second(at).r), 1.0);
    } else if mode == GROUP {
        // The settings are the opacity, what the mask counts for, and what is added to that.
        return color * settings.x * (second(at).a * settings.y + settings.z);
    }
    return color;
}
