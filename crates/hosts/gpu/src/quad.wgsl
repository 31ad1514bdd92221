// One instance is one quad, drawn as a strip of four vertices. Output colours have premultiplied
// alpha, so one blend state serves for both normal and additive blending.

// A pipeline leaves out what its batch does not need, which a software rasteriser would pay for.
override SLOTS: u32;
override SHAPES: bool;

const FLAT = 0u;
const NEAREST = 1u;
const LINEAR = 2u;
const BOX = 3u;
const ELLIPSE = 4u;
const TRIANGLE = 5u;
const FRINGE = 6u;
const LIGHT = 7u;
const KIND = 15u;
const FLIP_X = 16u;
const FLIP_Y = 32u;
const DIAGONAL = 64u;
const ADDS = 128u;
const OFF_GRID = 256u;

struct Camera {
    matrix: vec4<f32>,
    center: vec2<f32>,
    origin: vec2<f32>,
    pixels: vec2<f32>,
    has_grid: f32,
    unused: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var linear_sampler: sampler;
@group(1) @binding(0) var image_0: texture_2d<f32>;
@group(1) @binding(1) var image_1: texture_2d<f32>;
@group(1) @binding(2) var image_2: texture_2d<f32>;
@group(1) @binding(3) var image_3: texture_2d<f32>;
@group(1) @binding(4) var image_4: texture_2d<f32>;
@group(1) @binding(5) var image_5: texture_2d<f32>;
@group(1) @binding(6) var image_6: texture_2d<f32>;
@group(1) @binding(7) var image_7: texture_2d<f32>;

struct Vertex {
    @builtin(position) clip: vec4<f32>,
    // A place in an image or a shape, in its pixels, or the distances to a triangle's edges.
    @location(0) at: vec3<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    // An image's first and last texel, or a shape's half size, corner radius and outline.
    @location(2) @interpolate(flat, either) limits: vec4<f32>,
    @location(3) @interpolate(flat, either) style: u32,
}

// The vertex shader for quads.
@vertex
fn place(
    @builtin(vertex_index) index: u32,
    @location(0) corner: vec2<f32>,
    @location(1) across: vec2<f32>,
    @location(2) up: vec2<f32>,
    @location(3) color: vec4<f32>,
    @location(4) style: u32,
    @location(5) detail: vec2<u32>,
) -> Vertex {
    let kind = style & KIND;
    let matrix = mat2x2(camera.matrix.xy, camera.matrix.zw);
    let flags = (vec3(style) & vec3(FLIP_X, FLIP_Y, DIAGONAL)) != vec3(0u);
    var part = vec2(f32(index & 1u), f32(index >> 1u));
    var out: Vertex;
    out.style = style;
    out.color = vec4(color.rgb * color.a, select(color.a, 0.0, (style & ADDS) != 0u));

    if kind <= LINEAR {
        let start = vec2(f32(detail.x & 0xffffu), f32(detail.x >> 16u));
        let size = vec2(f32(detail.y & 0xffffu), f32(detail.y >> 16u));
        let shown = vec2(part.x, 1.0 - part.y);
        let flipped = select(shown, 1.0 - shown, flags.xy);
        out.at = vec3(start + select(flipped, flipped.yx, flags.z) * size, 0.0);
        out.limits = vec4(start + 0.5, start + size - 0.5);
        // From here on the flips say which of the image's axes run up or to the left on the screen.
        let down_right = vec2(1.0, -1.0) * matrix;
        let against = vec2(dot(down_right, across) < 0.0, dot(down_right, up) > 0.0) != flags.xy;
        // WebGL2's shading language cannot `select` between vectors of integers.
        let flips = vec2(FLIP_X, FLIP_Y) * vec2<u32>(select(against, against.yx, flags.z));
        out.style = (style & ~(FLIP_X | FLIP_Y)) | flips.x | flips.y;
    } else if SHAPES {
        let edges = mat2x2(matrix * across, matrix * up);
        let size = max(vec2(length(edges[0]), length(edges[1])), vec2(1e-6));
        let numbers = bitcast<vec2<f32>>(detail);
        if kind <= ELLIPSE {
            // A pixel more all round leaves room for the edge to fade.
            part += (part * 2.0 - 1.0) / size;
            let half = min(size.x, size.y) * 0.5;
            let lengths = min(numbers * length(camera.matrix.xy), vec2(half));
            let is_filled = lengths.y == 0.0 || lengths.y == half;
            out.at = vec3((part - 0.5) * size, 0.0);
            out.limits = vec4(size * 0.5, lengths.x, select(lengths.y, half * 2.0, is_filled));
        } else if kind == TRIANGLE {
            part.x = f32(index == 1u);
            let heights = abs(determinant(edges)) / vec3(size, max(distance(edges[0], edges[1]), 1e-6));
            out.at = select(vec3(1.0), vec3(part.y, part.x, 1.0 - part.x - part.y) * heights, flags);
        } else if kind == FRINGE {
            out.at = vec3(-0.5 * part.y);
        } else {
            out.at = vec3(part * 2.0 - 1.0, min(numbers.x, 1e6));
        }
    }

    // Neighbouring quads compute the same point here, so no camera can open a seam between them.
    var point = corner + across * part.x + up * part.y;
    if camera.has_grid != 0.0 && kind <= LINEAR && (style & OFF_GRID) == 0u && across.y == 0.0 && up.x == 0.0 {
        point = floor(point + 0.5);
    }
    let pixel = camera.origin + matrix * (point - camera.center);
    out.clip = vec4(pixel / camera.pixels * 2.0 - 1.0, 0.0, 1.0);
    return out;
}

fn read(image: texture_2d<f32>, at: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(image, linear_sampler, at / vec2<f32>(textureDimensions(image)), 0.0);
}

fn texel(vertex: Vertex) -> vec4<f32> {
    // A pixel that lies just between two texels takes the one below it or to its right on the
    // screen. The rasteriser decides the quad's edges the same way, so no texel is lost or doubled.
    let against = (vec2(vertex.style) & vec2(FLIP_X, FLIP_Y)) != vec2(0u);
    let nearest = floor(vertex.at.xy + select(vec2(1.0), vec2(-1.0), against) / 512.0) + 0.5;
    let wanted = select(vertex.at.xy, nearest, (vertex.style & KIND) == NEAREST);
    let at = min(max(wanted, vertex.limits.xy), vertex.limits.zw);
    let slot = (vertex.style >> 9u) & 7u;
    if SLOTS > 4u && slot >= 4u {
        if slot == 4u { return read(image_4, at); }
        if slot == 5u { return read(image_5, at); }
        if slot == 6u { return read(image_6, at); }
        return read(image_7, at);
    }
    if SLOTS > 2u && slot >= 2u {
        if slot == 2u { return read(image_2, at); }
        return read(image_3, at);
    }
    if SLOTS > 1u && slot == 1u { return read(image_1, at); }
    return read(image_0, at);
}

fn coverage(vertex: Vertex) -> f32 {
    let kind = vertex.style & KIND;
    let at = vertex.at;
    if kind == LIGHT {
        let nearness = max(1.0 - dot(at.xy, at.xy), 0.0);
        return nearness * nearness * at.z;
    }
    if kind >= TRIANGLE {
        return saturate(0.5 + min(at.x, min(at.y, at.z)));
    }
    let half = vertex.limits.xy;
    var outside: f32;
    if kind == BOX {
        let beyond = abs(at.xy) - half + vertex.limits.z;
        outside = length(max(beyond, vec2(0.0))) + min(max(beyond.x, beyond.y), 0.0) - vertex.limits.z;
    } else {
        // The implicit function over its gradient, which for a circle is the distance exactly.
        let unit = max(abs(at.xy), vec2(1e-3)) / half;
        let reach = length(unit);
        outside = max(reach * (reach - 1.0) / length(unit / half), -min(half.x, half.y));
    }
    return saturate(0.5 - outside) - saturate(0.5 - outside - vertex.limits.w);
}

// The fragment shader for quads.
@fragment
fn fill(vertex: Vertex) -> @location(0) vec4<f32> {
    let kind = vertex.style & KIND;
    if SHAPES && kind > LINEAR {
        return vertex.color * coverage(vertex);
    }
    if SLOTS > 0u && kind != FLAT {
        return vertex.color * texel(vertex);
    }
    return vertex.color;
}

// The vertex shader for `shade`: one quad that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

// The first image is the light that falls on each pixel, which the blend state multiplies by.
@fragment
fn shade(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    return vec4(textureLoad(image_0, vec2<i32>(pixel.xy), 0).rgb, 1.0);
}
