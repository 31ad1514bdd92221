// The entry points for quads with a material, a built-in effect or one of the rarer kinds.
//
// `QD_HAS_FRAGMENT`, `qd_load_values`, `fragment` and `vertex` come from the game's shader.

const QD_MIPMAPPED = 8u;
const QD_SEGMENT = 9u;
const QD_MESH = 10u;

// These mirror `Builtins`.
const QD_PRESENT = 0x80000000u;
const QD_BUILTIN_WORDS = 24u;
const QD_SILHOUETTE = 1u;
const QD_HOLLOW = 2u;
const QD_RADIAL = 4u;
const QD_NORMAL_MAP = 8u;
const QD_MULTIPLIES = 16u;
const QD_SCREENS = 32u;
const QD_INNER_SIDES = 6u;

// A border is no wider than this many texels, and is sampled at up to so many places on each side.
const QD_WIDEST_BORDER = 64.0;
const QD_BORDER_TAPS = 8.0;
const QD_LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

struct QdStyled {
    @builtin(position) clip: vec4f,
    @location(0) at: vec3f,
    // The uv, and the point in the world.
    @location(1) uv_point: vec4f,
    // The point in the entity's space, and in fractions of its extent.
    @location(2) local: vec4f,
    // A mesh's colour, premultiplied.
    @location(3) shade: vec4f,
    @location(4) @interpolate(flat, either) tint: vec4f,
    @location(5) @interpolate(flat, either) limits: vec4f,
    // The corner's style, the quad's own, the place of the values, and a segment's words.
    @location(6) @interpolate(flat, either) styles: vec4u,
    // The flags, the flash, the silhouette's colour and the palette.
    @location(7) @interpolate(flat, either) builtins: vec4u,
    // Greyscale, emission, the border in texels or pixels, and dissolve.
    @location(8) @interpolate(flat, either) amounts: vec4f,
    // The ways in the world that the image's right and up point.
    @location(9) @interpolate(flat, either) axes: vec4f,
    // The size of the region or the shape, whether it has a gradient, and a texel's size in the entity's space.
    @location(10) @interpolate(flat, either) sizes: vec4f,
}

@vertex
fn qd_place(@builtin(vertex_index) index: u32, given: QdQuad, @location(6) record: u32) -> QdStyled {
    let kind = given.style & QD_KIND;
    let values = record & ~QD_PRESENT;
    let first = values - QD_BUILTIN_WORDS;
    let has_builtins = (record & QD_PRESENT) != 0u;
    var out: QdStyled;
    out.tint = given.color;
    out.shade = vec4(1.0);

    // Each rarer kind starts as a common one.
    var quad = given;
    let others = given.style & ~QD_KIND;
    if kind == QD_MIPMAPPED {
        quad.style = others | QD_LINEAR;
    } else if kind == QD_SEGMENT {
        quad.style = others | QD_BOX;
        quad.detail.y = 0u;
    } else if kind >= QD_MESH {
        quad.style = others | (kind - QD_MESH);
        quad.detail = vec2(qd_word(given.detail.x + 15u), qd_word(given.detail.x + 16u));
    }
    let base = quad.style & QD_KIND;
    let has_image = base == QD_NEAREST || base == QD_LINEAR;
    let flags = qd_flags(quad.style);
    let lengths = max(vec2(length(quad.across), length(quad.up)), vec2(1e-9));
    let texels = qd_halves(quad.detail.y);
    let size = select(lengths, select(texels, texels.yx, flags.z), has_image);
    out.sizes = vec4(size, 0.0, 1.0);

    var growth = vec2(0.0);
    if has_builtins {
        out.builtins = vec4(qd_word(first), qd_word(first + 1u), qd_word(first + 2u), qd_word(first + 3u));
        out.amounts = vec4(qd_pair(first + 4u), 0.0, qd_number(first + 8u));
        out.sizes.z = f32(qd_word(first + 11u) != 0u);
        let border = qd_pair(first + 6u);
        if has_image {
            // A glyph is rasterised at any size, so its border is measured in the world.
            let is_glyph = (quad.style & QD_OFF_GRID) != 0u;
            out.amounts.z = min(select(border.x, border.y * size.x / lengths.x, is_glyph), QD_WIDEST_BORDER);
            // A slice grows only on the sides that are the whole sprite's.
            let sides = vec2(index & 1u, 2u + (index >> 1u)) + QD_INNER_SIDES;
            growth = ceil(out.amounts.z) / size * vec2f(1u - ((vec2(out.builtins.x) >> sides) & vec2(1u)));
        } else if base <= QD_ELLIPSE {
            out.amounts.z = border.y * length(qd_view.matrix.xy);
            growth = border.y / lengths;
        }
    }

    var corner = qd_corner(index, quad, growth);
    var uv = vec2(corner.part.x, 1.0 - corner.part.y);
    if kind >= QD_MESH {
        let place = given.detail.x + min(index, 2u) * 5u;
        corner.point = qd_pair(place);
        corner.at = vec3(qd_pair(place + 2u), 0.0);
        out.shade = qd_premultiplied(qd_color(qd_word(place + 4u)));
        let stored = (corner.at.xy - corner.limits.xy + 0.5) / max(texels, vec2(1.0));
        let turned = select(stored, stored.yx, flags.z);
        uv = select(corner.at.xy, select(turned, 1.0 - turned, flags.xy), has_image);
    }
    if has_builtins {
        let to_local = mat3x2(qd_pair(first + 14u), qd_pair(first + 16u), qd_pair(first + 18u));
        let local = to_local * vec3(corner.point, 1.0);
        let extent = max(qd_pair(first + 22u), vec2(1e-9));
        out.local = vec4(local, (local - qd_pair(first + 20u)) / extent);
        out.sizes.w = length(to_local * vec3(quad.across, 0.0)) / size.x;
        // A line or a polygon is made of many quads.
        if base >= QD_BOX && any(extent > vec2(1e-9)) {
            uv = vec2(out.local.z, 1.0 - out.local.w);
            out.sizes = vec4(extent, out.sizes.zw);
        }
        let signs = select(vec2(1.0), vec2(-1.0), flags.xy);
        let right = quad.across / lengths.x * signs.x;
        let up = quad.up / lengths.y * signs.y;
        out.axes = select(vec4(right, up), -vec4(up, right), flags.z);
    }

    qd_load_values(values);
    let point = vertex(Vertex(corner.point, uv, qd_view.time));
    out.clip = qd_clip(point);
    out.at = corner.at;
    out.uv_point = vec4(uv, point);
    out.limits = corner.limits;
    out.styles = vec4(corner.style, given.style, values, given.detail.y);
    return out;
}

// The mipmap level for pixels of this many texels, but none at which the region has no texel to itself.
fn qd_level(footprint: f32, limits: vec4f) -> f32 {
    let sides = limits.zw - limits.xy + 1.0;
    var most = i32(floor(log2(min(sides.x, sides.y) + 0.01)));
    let coarsest = qd_limits_at(limits, most);
    if any(coarsest.zw < coarsest.xy) {
        most -= 1;
    }
    return clamp(log2(max(footprint, 1e-6)), 0.0, f32(most));
}

// The image's opacity, which is 0 outside the region.
fn qd_opacity(at: vec2f) -> f32 {
    let place = qd_within(at, qd_sprite.limits);
    let inside = saturate(1.0 - abs(at - place));
    return qd_read(qd_sprite.style, place, 0).a * inside.x * inside.y;
}

// The greatest opacity within `radius` texels, and the opacity at the very place.
fn qd_spread(at: vec2f, radius: f32) -> vec2f {
    let is_sharp = (qd_sprite.style & QD_KIND) == QD_NEAREST;
    let middle = qd_filtered(at, qd_sprite.style);
    let stride = ceil(radius / QD_BORDER_TAPS);
    let reach = i32(ceil(radius / stride));
    var found = vec2(0.0);
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let offset = vec2(f32(x), f32(y)) * stride;
            let beyond = length(offset) - radius;
            let weight = select(saturate(1.0 - beyond), f32(beyond < 0.01), is_sharp);
            if weight > 0.0 {
                let opacity = qd_opacity(middle + offset);
                found = max(found, opacity * vec2(weight, f32(x == 0 && y == 0)));
            }
        }
    }
    return found;
}

fn qd_distance_to_segment(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let along = end - start;
    return distance(point, start + along * saturate(dot(point - start, along) / max(dot(along, along), 1e-12)));
}

// Whether this segment of a line is the one to draw the pixel. Of two that are as near, the earlier is.
fn qd_owns(in: QdStyled) -> bool {
    let place = in.styles.w;
    let half = qd_pair(place);
    let point = in.at.xy / in.limits.xy * vec2(half.x + half.y, half.y);
    let start = vec2(-half.x, 0.0);
    let own = qd_distance_to_segment(point, start, -start);
    // Each of the two works out both distances, with different rounding. The bias keeps them agreed.
    let bias = half.y / in.limits.y / 128.0;
    let before = qd_pair(place + 2u);
    let after = qd_pair(place + 4u);
    let neighbours = qd_word(place + 6u);
    // Round a polygon, the inside is on the left, and beyond an end that the next segment turns right from.
    if (neighbours & 4u) != 0u && own > bias * 60.0 && select((point.y > 0.0), (after.y < 0.0), (point.x > half.x)) {
        return false;
    }
    return ((neighbours & 1u) == 0u || own < qd_distance_to_segment(point, before, start) - bias)
        && ((neighbours & 2u) == 0u || own <= qd_distance_to_segment(point, -start, after) + bias);
}

fn qd_hash(cell: vec2f) -> f32 {
    let whole = bitcast<vec2u>(vec2i(cell));
    var bits = (whole.x * 0x9e3779b1u) ^ (whole.y * 0x85ebca77u + 0x165667b1u);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32(((bits ^ (bits >> 12u)) * 0x297a2d39u) >> 16u) / 65536.0;
}

// Value noise from 0 up to 1, with a feature in each unit square.
fn qd_noise(point: vec2f) -> f32 {
    let cell = floor(point);
    let share = smoothstep(vec2(0.0), vec2(1.0), point - cell);
    let below = mix(qd_hash(cell), qd_hash(cell + vec2(1.0, 0.0)), share.x);
    return mix(below, mix(qd_hash(cell + vec2(0.0, 1.0)), qd_hash(cell + 1.0), share.x), share.y);
}

fn qd_dissolved(color: vec4f, in: QdStyled) -> vec4f {
    let first = in.styles.z - QD_BUILTIN_WORDS;
    // Pixel art loses whole pixels.
    let is_sharp = (in.styles.x & QD_KIND) == QD_NEAREST;
    let local = select(in.local.xy, (floor(in.local.xy / in.sizes.w) + 0.5) * in.sizes.w, is_sharp);
    let left = qd_noise(local / qd_number(first + 10u)) - in.amounts.w;
    let edge = qd_color(qd_word(first + 9u));
    let share = edge.a * f32(left < min(0.1, in.amounts.w));
    return vec4(mix(color.rgb, edge.rgb * color.a, share), color.a) * f32(left >= 0.0);
}

fn qd_gradient(in: QdStyled) -> vec4f {
    let first = in.styles.z - QD_BUILTIN_WORDS;
    let direction = qd_pair(first + 12u);
    let offset = in.local.zw - 0.5;
    let along = dot(offset, direction) / max(abs(direction.x) + abs(direction.y), 1e-9) + 0.5;
    let place = qd_word(first + 11u);
    let last = qd_word(place) - 1u;
    let stop = saturate(select(along, length(offset) * 2.0, (in.builtins.x & QD_RADIAL) != 0u)) * f32(last);
    let lower = qd_premultiplied(qd_color(qd_word(place + 1u + u32(stop))));
    let upper = qd_premultiplied(qd_color(qd_word(place + 1u + min(u32(stop) + 1u, last))));
    return mix(lower, upper, fract(stop));
}

fn qd_image_size(style: u32) -> vec2f {
    var sizes = array(
        textureDimensions(qd_image_0), textureDimensions(qd_image_1), textureDimensions(qd_image_2),
        textureDimensions(qd_image_3), textureDimensions(qd_image_4), textureDimensions(qd_image_5),
        textureDimensions(qd_image_6), textureDimensions(qd_image_7),
    );
    return vec2f(sizes[(style >> 9u) & 7u]);
}

// The emission, and the x and y of the normal in the world, as bytes would hold them.
fn qd_surface(in: QdStyled) -> vec3f {
    var normal = vec2(0.0);
    if (in.builtins.x & QD_NORMAL_MAP) != 0u && qd_sprite.has_image {
        let place = qd_within(qd_filtered(in.at.xy, qd_sprite.style), in.limits);
        let texel = textureSampleLevel(qd_normal_map, qd_clamping, place / qd_image_size(qd_sprite.style), 0.0);
        let tilt = (qd_straight(texel).xy * 255.0 - 128.0) / 127.0 * texel.a;
        normal = in.axes.xy * tilt.x + in.axes.zw * tilt.y;
    }
    return vec3(in.amounts.y, (normal * 127.0 + 128.0) / 255.0);
}

@fragment
fn qd_fill(in: QdStyled) -> @location(0) vec4f {
    let footprint = max(length(dpdx(in.at.xy)), length(dpdy(in.at.xy)));
    let kind = in.styles.y & QD_KIND;
    let base = in.styles.x & QD_KIND;
    let has_image = base == QD_NEAREST || base == QD_LINEAR;
    let is_silhouette = (in.builtins.x & QD_SILHOUETTE) != 0u;
    let border = in.amounts.z;
    qd_sprite = QdSprite(has_image, in.styles.x, in.limits, in.styles.y, 0.0, in.builtins.w);
    if kind == QD_MIPMAPPED {
        qd_sprite.level = qd_level(footprint, in.limits);
    }

    var color = vec4(1.0);
    // The opacity with the border, and without it.
    var opacities = vec2(1.0);
    if has_image && border > 0.0 {
        opacities = qd_spread(in.at.xy, border);
    } else if has_image {
        color = qd_texel(in.at.xy);
        // A mesh may reach into what trimming took off its region.
        color *= f32(kind < QD_MESH || all(abs(in.at.xy - qd_within(in.at.xy, in.limits)) < vec2(0.51)));
    } else if base != QD_FLAT {
        opacities = vec2(qd_coverage(base, in.at, in.limits, border), qd_coverage(base, in.at, in.limits, 0.0));
        opacities *= f32(kind != QD_SEGMENT || qd_owns(in));
    } else {
        opacities.y = f32(all(abs(in.uv_point.xy - 0.5) < vec2(0.5)));
    }
    if (in.builtins.x & QD_HOLLOW) != 0u {
        // Under the thing itself, this makes up just the opacity with the border.
        opacities.x = saturate((opacities.x - opacities.y) / max(1.0 - opacities.y, 1e-3)) * f32(border > 0.0);
    }
    color *= qd_premultiplied(in.tint) * in.shade * opacities.x;
    if in.sizes.z != 0.0 {
        color *= qd_gradient(in);
    }

    if QD_HAS_FRAGMENT && border == 0.0 {
        qd_load_values(in.styles.z);
        let screen = (in.clip.xy - qd_view.viewport.xy) / qd_view.viewport.zw;
        let given = Fragment(
            qd_straight(color), in.tint, in.uv_point.xy, in.sizes.xy, in.uv_point.zw,
            screen, qd_view.viewport.zw, qd_view.time,
        );
        color = qd_premultiplied(saturate(fragment(given)));
    }

    if is_silhouette {
        color = qd_premultiplied(qd_color(in.builtins.z)) * color.a;
    } else {
        let grey = dot(color.rgb, QD_LUMINANCE);
        let flash = qd_color(in.builtins.y);
        color = vec4(mix(mix(color.rgb, vec3(grey), in.amounts.x), flash.rgb * color.a, flash.a), color.a);
    }
    if in.amounts.w > 0.0 {
        color = qd_dissolved(color, in);
    }

    let covered = select(color.a, 0.0, (in.styles.y & QD_ADDS) != 0u);
    if qd_view.is_surface != 0.0 {
        let hidden = select(covered, 0.0, (in.builtins.x & (QD_MULTIPLIES | QD_SCREENS)) != 0u);
        return vec4(qd_surface(in) * vec3(color.a, hidden, hidden), hidden);
    }
    if (in.builtins.x & QD_MULTIPLIES) != 0u {
        // Where a group's picture is still clear, the opacity leaves a shade as dark as this.
        let factor = color.rgb + 1.0 - color.a;
        return vec4(factor, 1.0 - dot(factor, QD_LUMINANCE));
    }
    return vec4(color.rgb, covered);
}
