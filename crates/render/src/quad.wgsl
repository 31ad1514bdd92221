// One instance is one quad, drawn as a strip of four vertices.

// xy is the size of the view in logical pixels.
@group(0) @binding(0) var<uniform> view: vec4<f32>;

struct Vertex {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(flat, either) color: vec4<f32>,
}

@vertex
fn place(
    @builtin(vertex_index) index: u32,
    @location(0) corner: vec2<f32>,
    @location(1) across: vec2<f32>,
    @location(2) up: vec2<f32>,
    @location(3) color: vec4<f32>,
) -> Vertex {
    let point = corner + across * f32(index & 1u) + up * f32(index >> 1u);
    return Vertex(vec4(point / view.xy * 2.0 - 1.0, 0.0, 1.0), color);
}

@fragment
fn fill(vertex: Vertex) -> @location(0) vec4<f32> {
    return vertex.color;
}
