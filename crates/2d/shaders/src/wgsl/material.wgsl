// All that a game's shader may use. `docs/materials.md` describes it.

struct Fragment {
    color: vec4f,
    tint: vec4f,
    uv: vec2f,
    size: vec2f,
    position: vec2f,
    screen: vec2f,
    screen_size: vec2f,
    time: f32,
}

struct Vertex {
    position: vec2f,
    uv: vec2f,
    time: f32,
}

fn sample(uv: vec2f) -> vec4f {
    if any(uv < vec2(0.0)) || any(uv > vec2(1.0)) {
        return vec4(0.0);
    }
    if !qd_sprite.has_image {
        return vec4(1.0);
    }
    let limits = qd_sprite.limits;
    let at = limits.xy - 0.5 + qd_oriented(uv, qd_sprite.orientation) * (limits.zw - limits.xy + 1.0);
    return qd_straight(qd_texel(at));
}

fn sample_image(index: u32, uv: vec2f) -> vec4f {
    if index == 0u { return qd_straight(textureSampleLevel(qd_extra_0, qd_repeating, uv, 0.0)); }
    if index == 1u { return qd_straight(textureSampleLevel(qd_extra_1, qd_repeating, uv, 0.0)); }
    if index == 2u { return qd_straight(textureSampleLevel(qd_extra_2, qd_repeating, uv, 0.0)); }
    return qd_straight(textureSampleLevel(qd_extra_3, qd_repeating, uv, 0.0));
}

fn image_size(index: u32) -> vec2f {
    if index == 0u { return vec2f(textureDimensions(qd_extra_0)); }
    if index == 1u { return vec2f(textureDimensions(qd_extra_1)); }
    if index == 2u { return vec2f(textureDimensions(qd_extra_2)); }
    return vec2f(textureDimensions(qd_extra_3));
}

fn behind(screen: vec2f) -> vec4f {
    let viewport = qd_view.viewport;
    let at = viewport.xy + clamp(screen * viewport.zw, vec2(0.5), viewport.zw - 0.5);
    return qd_straight(qd_read_from(qd_behind, at, 0));
}

// The region of an image that the present quad shows.
struct QdSprite {
    has_image: bool,
    // As `qd_corner` gives them.
    style: u32,
    limits: vec4f,
    // The quad's own style, whose flips are those of the image.
    orientation: u32,
    // The mipmap level, which may lie between two.
    level: f32,
    palette: u32,
}

var<private> qd_sprite: QdSprite;

fn qd_straight(color: vec4f) -> vec4f {
    return vec4(color.rgb / max(color.a, 1e-6), color.a);
}

fn qd_swapped(texel: vec4f) -> vec4f {
    // Premultiplying has rounded a translucent texel's colour.
    let slack = 0.51 / 255.0;
    let count = qd_word(qd_sprite.palette);
    for (var pair = 0u; pair < count; pair++) {
        let place = qd_sprite.palette + 1u + pair * 2u;
        if all(abs(qd_color(qd_word(place)).rgb * texel.a - texel.rgb) < vec3(slack)) {
            return qd_premultiplied(qd_color(qd_word(place + 1u))) * texel.a;
        }
    }
    return texel;
}

// The image at a place in its texels, premultiplied. It never reads outside the region.
fn qd_texel(at: vec2f) -> vec4f {
    let limits = qd_sprite.limits;
    let place = qd_within(qd_filtered(at, qd_sprite.style), limits);
    // Colours must be swapped before they are blended, so a palette reads the four texels itself.
    let blends_itself = qd_sprite.palette != 0u && (qd_sprite.style & QD_KIND) == QD_LINEAR;
    let taps = select(select(1u, 2u, qd_sprite.level > 0.0), 4u, blends_itself);
    var sum = vec4(0.0);
    for (var tap = 0u; tap < taps; tap++) {
        var point = place;
        var level = 0;
        var weight = 1.0;
        if blends_itself {
            let corner = vec2(f32(tap & 1u), f32(tap >> 1u));
            let shares = 1.0 - abs(corner - fract(place - 0.5));
            point = qd_within(floor(place - 0.5) + corner + 0.5, limits);
            weight = shares.x * shares.y;
        } else if taps == 2u {
            level = i32(select(floor(qd_sprite.level), ceil(qd_sprite.level), tap == 1u));
            weight = abs(1.0 - f32(tap) - fract(qd_sprite.level));
            point = qd_within(at / f32(1 << u32(level)), qd_limits_at(limits, level));
        }
        var texel = qd_read(qd_sprite.style, point, level);
        if qd_sprite.palette != 0u {
            texel = qd_swapped(texel);
        }
        sum += texel * weight;
    }
    return sum;
}

// The first and the last texel of a mipmap level that lie wholly within a region.
fn qd_limits_at(limits: vec4f, level: i32) -> vec4f {
    let side = f32(1 << u32(level));
    return vec4(ceil((limits.xy - 0.5) / side) + 0.5, floor((limits.zw + 0.5) / side) - 0.5);
}
