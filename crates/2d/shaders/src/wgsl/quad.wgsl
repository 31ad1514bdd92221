// Places and fills quads. One instance is one quad, drawn as a strip of four vertices. Output colours
// have premultiplied alpha, so one blend state serves for both normal and additive blending.
//
// A game's shader joins this module, so the engine's own names start with `qd`. `QD_SLOTS` and
// `QD_SHAPES` are declared apart: a pipeline leaves out what its batch does not need, which a software
// rasteriser would pay for.

const QD_FLAT = 0u;
const QD_NEAREST = 1u;
const QD_LINEAR = 2u;
const QD_BOX = 3u;
const QD_ELLIPSE = 4u;
const QD_TRIANGLE = 5u;
const QD_FRINGE = 6u;
const QD_LIGHT = 7u;
const QD_KIND = 15u;
const QD_FLIP_X = 16u;
const QD_FLIP_Y = 32u;
const QD_DIAGONAL = 64u;
const QD_ADDS = 128u;
const QD_OFF_GRID = 256u;

struct QdView {
    matrix: vec4f,
    center: vec2f,
    origin: vec2f,
    pixels: vec2f,
    has_grid: f32,
    // Whether emission and normals are wanted, and not colours.
    is_surface: f32,
    // The corner and the size of the viewport, in the target's pixels from its top left.
    viewport: vec4f,
    time: f32,
    // Whether `qd_behind` has emission and normals, for lights to read.
    has_surface: f32,
    unused: vec2f,
}

@group(0) @binding(0) var<uniform> qd_view: QdView;
@group(0) @binding(1) var qd_clamping: sampler;
@group(1) @binding(0) var qd_image_0: texture_2d<f32>;
@group(1) @binding(1) var qd_image_1: texture_2d<f32>;
@group(1) @binding(2) var qd_image_2: texture_2d<f32>;
@group(1) @binding(3) var qd_image_3: texture_2d<f32>;
@group(1) @binding(4) var qd_image_4: texture_2d<f32>;
@group(1) @binding(5) var qd_image_5: texture_2d<f32>;
@group(1) @binding(6) var qd_image_6: texture_2d<f32>;
@group(1) @binding(7) var qd_image_7: texture_2d<f32>;

struct QdQuad {
    @location(0) corner: vec2f,
    @location(1) across: vec2f,
    @location(2) up: vec2f,
    @location(3) color: vec4f,
    @location(4) style: u32,
    @location(5) detail: vec2u,
}

struct QdCorner {
    // In the world.
    point: vec2f,
    // How far it is along the quad's two edges.
    part: vec2f,
    // A place in an image or a shape, in its pixels, or the distances to a triangle's edges.
    at: vec3f,
    // An image's first and last texel, or a shape's half size, corner radius and outline.
    limits: vec4f,
    style: u32,
}

fn qd_flags(style: u32) -> vec3<bool> {
    return (vec3(style) & vec3(QD_FLIP_X, QD_FLIP_Y, QD_DIAGONAL)) != vec3(0u);
}

fn qd_halves(packed: u32) -> vec2f {
    return vec2(f32(packed & 0xffffu), f32(packed >> 16u));
}

// The place in a region, in fractions of it, that a quad shows this far from its own top left.
fn qd_oriented(shown: vec2f, style: u32) -> vec2f {
    let flags = qd_flags(style);
    let flipped = select(shown, 1.0 - shown, flags.xy);
    return select(flipped, flipped.yx, flags.z);
}

// A corner of a quad that has grown on each side by `growth`, in fractions of its edges.
fn qd_corner(index: u32, quad: QdQuad, growth: vec2f) -> QdCorner {
    let style = quad.style;
    let kind = style & QD_KIND;
    let matrix = mat2x2(qd_view.matrix.xy, qd_view.matrix.zw);
    let flags = qd_flags(style);
    var part = vec2(f32(index & 1u), f32(index >> 1u));
    let outward = part * 2.0 - 1.0;
    part += outward * growth;
    var out: QdCorner;
    out.style = style;

    if kind <= QD_LINEAR {
        let start = qd_halves(quad.detail.x);
        let size = qd_halves(quad.detail.y);
        out.at = vec3(start + qd_oriented(vec2(part.x, 1.0 - part.y), style) * size, 0.0);
        out.limits = vec4(start + 0.5, start + size - 0.5);
        // From here on the flips say which of the image's axes run up or to the left on the screen.
        let down_right = vec2(1.0, -1.0) * matrix;
        let against = vec2(dot(down_right, quad.across) < 0.0, dot(down_right, quad.up) > 0.0) != flags.xy;
        // WebGL2's shading language cannot `select` between vectors of integers.
        let flips = vec2(QD_FLIP_X, QD_FLIP_Y) * vec2u(select(against, against.yx, flags.z));
        out.style = (style & ~(QD_FLIP_X | QD_FLIP_Y)) | flips.x | flips.y;
    } else if QD_SHAPES {
        let edges = mat2x2(matrix * quad.across, matrix * quad.up);
        let size = max(vec2(length(edges[0]), length(edges[1])), vec2(1e-6));
        let numbers = bitcast<vec2f>(quad.detail);
        if kind <= QD_ELLIPSE {
            // A pixel more all round leaves room for the edge to fade.
            part += outward / size;
            let half = min(size.x, size.y) * 0.5;
            let lengths = min(numbers * length(qd_view.matrix.xy), vec2(half));
            let is_filled = lengths.y == 0.0 || lengths.y == half;
            out.at = vec3((part - 0.5) * size, 0.0);
            out.limits = vec4(size * 0.5, lengths.x, select(lengths.y, half * 2.0, is_filled));
        } else if kind == QD_TRIANGLE {
            part.x = f32(index == 1u);
            let heights = abs(determinant(edges)) / vec3(size, max(distance(edges[0], edges[1]), 1e-6));
            out.at = select(vec3(1.0), vec3(part.y, part.x, 1.0 - part.x - part.y) * heights, flags);
        } else if kind == QD_FRINGE {
            out.at = vec3(-0.5 * part.y);
        } else {
            out.at = vec3(outward, min(numbers.x, 1e6));
        }
    }

    // Neighbouring quads compute the same point here, so no camera can open a seam between them.
    out.point = quad.corner + quad.across * part.x + quad.up * part.y;
    let is_upright = quad.across.y == 0.0 && quad.up.x == 0.0;
    if qd_view.has_grid != 0.0 && kind <= QD_LINEAR && (style & QD_OFF_GRID) == 0u && is_upright {
        out.point = floor(out.point + 0.5);
    }
    out.part = part;
    return out;
}

fn qd_clip(point: vec2f) -> vec4f {
    let pixel = qd_view.origin + mat2x2(qd_view.matrix.xy, qd_view.matrix.zw) * (point - qd_view.center);
    return vec4(pixel / qd_view.pixels * 2.0 - 1.0, 0.0, 1.0);
}

fn qd_read_from(image: texture_2d<f32>, at: vec2f, level: i32) -> vec4f {
    let size = max(textureDimensions(image) >> vec2(u32(level)), vec2(1u));
    return textureSampleLevel(image, qd_clamping, at / vec2f(size), f32(level));
}

// The quad's image at a place in the texels of a mipmap level.
fn qd_read(style: u32, at: vec2f, level: i32) -> vec4f {
    let slot = (style >> 9u) & 7u;
    if QD_SLOTS > 4u && slot >= 4u {
        if slot == 4u { return qd_read_from(qd_image_4, at, level); }
        if slot == 5u { return qd_read_from(qd_image_5, at, level); }
        if slot == 6u { return qd_read_from(qd_image_6, at, level); }
        return qd_read_from(qd_image_7, at, level);
    }
    if QD_SLOTS > 2u && slot >= 2u {
        if slot == 2u { return qd_read_from(qd_image_2, at, level); }
        return qd_read_from(qd_image_3, at, level);
    }
    if QD_SLOTS > 1u && slot == 1u { return qd_read_from(qd_image_1, at, level); }
    return qd_read_from(qd_image_0, at, level);
}

// Where to read an image for this place in it, before that is kept within the region.
fn qd_filtered(at: vec2f, style: u32) -> vec2f {
    // A pixel that lies just between two texels takes the one below it or to its right on the
    // screen. The rasteriser decides the quad's edges the same way, so no texel is lost or doubled.
    let nearest = floor(at + select(vec2(1.0), vec2(-1.0), qd_flags(style).xy) / 512.0) + 0.5;
    return select(at, nearest, (style & QD_KIND) == QD_NEAREST);
}

fn qd_within(at: vec2f, limits: vec4f) -> vec2f {
    return min(max(at, limits.xy), limits.zw);
}

// How much of a pixel a shape covers, once it has grown by `border` pixels.
fn qd_coverage(kind: u32, at: vec3f, limits: vec4f, border: f32) -> f32 {
    if kind == QD_LIGHT {
        let nearness = max(1.0 - dot(at.xy, at.xy), 0.0);
        return nearness * nearness * at.z;
    }
    if kind >= QD_TRIANGLE {
        return saturate(0.5 + min(at.x, min(at.y, at.z)));
    }
    let half = limits.xy;
    var outside: f32;
    if kind == QD_BOX {
        let beyond = abs(at.xy) - half + limits.z;
        outside = length(max(beyond, vec2(0.0))) + min(max(beyond.x, beyond.y), 0.0) - limits.z;
    } else {
        // The implicit function over its gradient, which for a circle is the distance exactly.
        let unit = max(abs(at.xy), vec2(1e-3)) / half;
        let reach = length(unit);
        outside = max(reach * (reach - 1.0) / length(unit / half), -min(half.x, half.y));
    }
    return saturate(0.5 - outside + border) - saturate(0.5 - outside - limits.w - border);
}

fn qd_premultiplied(color: vec4f) -> vec4f {
    return vec4(color.rgb * color.a, color.a);
}
