// The entry points for lights that have a cone or shadows, or that fall on a normal map.
//
// A light's words are the cosines at which its cone starts and ends fading, the radius of its source, and
// then where the edges of each sector round it start, and where the last one's end. An edge is two points,
// from the light's middle.

const QD_SECTORS = 16u;
const QD_TAU = 6.283185307;
// How far a light is above the world, in its own radii.
const QD_LIGHT_HEIGHT = 0.25;

struct QdLight {
    @builtin(position) clip: vec4f,
    @location(0) at: vec3f,
    // From the light to the point, in the world, and the light's height.
    @location(1) offset: vec3f,
    @location(2) @interpolate(flat, either) color: vec3f,
    @location(3) @interpolate(flat, either) words: u32,
}

@vertex
fn qd_place(@builtin(vertex_index) index: u32, quad: QdQuad) -> QdLight {
    let corner = qd_corner(index, quad, vec2(0.0));
    let offset = (quad.across * corner.at.x + quad.up * corner.at.y) * 0.5;
    let height = length(quad.across) * 0.5 * QD_LIGHT_HEIGHT;
    return QdLight(qd_clip(corner.point), corner.at, vec3(offset, height), quad.color.rgb * quad.color.a, quad.detail.y);
}

// Of 128 bits, those below `count`.
fn qd_bits_below(count: f32) -> vec4u {
    let counts = vec4u(clamp(vec4(count) - vec4(0.0, 32.0, 64.0, 96.0), vec4(0.0), vec4(32.0)));
    // A shift by 32 is undefined, so it is made in two halves.
    let halves = counts >> vec4(1u);
    return ~((vec4(0xffffffffu) << halves) << (counts - halves));
}

// The share of the light's source that a point sees. The source is a line square to the way to the point,
// cut into 128 parts, and each edge between the two hides a run of them.
fn qd_visible(offset: vec2f, words: u32) -> f32 {
    let far = length(offset);
    if far < 1e-4 {
        return 1.0;
    }
    let ahead = offset / far;
    let frame = mat2x2(ahead, vec2(-ahead.y, ahead.x));
    let radius = max(qd_number(words + 2u), 1e-3);
    let sector = u32((atan2(offset.y, offset.x) / QD_TAU + 1.0) * f32(QD_SECTORS)) % QD_SECTORS;
    let end = qd_word(words + 4u + sector);
    var hidden = vec4(0u);
    for (var place = qd_word(words + 3u + sector); place < end; place += 4u) {
        // Each end is how far towards the point it lies, and how far aside.
        let first = qd_pair(place) * frame;
        let second = qd_pair(place + 2u) * frame;
        let depths = clamp(vec2(first.x, second.x), vec2(0.0), vec2(far * 0.9999));
        let rise = second.x - first.x;
        var asides = vec2(first.y, second.y);
        if depths.x != first.x || depths.y != second.x {
            if depths.x == depths.y {
                continue;
            }
            asides += (depths - vec2(first.x, second.x)) * (second.y - first.y) / rise;
        }
        let parts = floor((asides * far / (far - depths) / radius + 1.0) * 64.0 + 0.5);
        hidden |= qd_bits_below(parts.x) ^ qd_bits_below(parts.y);
    }
    // WebGL2 cannot count bits.
    hidden -= (hidden >> vec4(1u)) & vec4(0x55555555u);
    hidden = (hidden & vec4(0x33333333u)) + ((hidden >> vec4(2u)) & vec4(0x33333333u));
    hidden = (((hidden + (hidden >> vec4(4u))) & vec4(0x0f0f0f0fu)) * 0x01010101u) >> vec4(24u);
    return 1.0 - f32(hidden.x + hidden.y + hidden.z + hidden.w) / 128.0;
}

@fragment
fn qd_fill(in: QdLight) -> @location(0) vec4f {
    var amount = qd_coverage(QD_LIGHT, in.at, vec4(0.0), 0.0);
    if in.words != 0u && amount > 0.0 {
        let cone = qd_pair(in.words);
        amount *= saturate((in.at.x / max(length(in.at.xy), 1e-9) - cone.y) / (cone.x - cone.y));
        if amount > 0.0 {
            amount *= qd_visible(in.offset.xy, in.words);
        }
    }
    if qd_view.has_surface != 0.0 {
        let tilt = (textureLoad(qd_behind, vec2i(in.clip.xy), 0).yz * 255.0 - 128.0) / 127.0;
        let normal = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0)));
        // Measured against a flat surface, which is then lit as it is with no normal map.
        amount *= max(normal.z - dot(normal.xy, in.offset.xy) / in.offset.z, 0.0);
    }
    return vec4(in.color * amount, 0.0);
}
