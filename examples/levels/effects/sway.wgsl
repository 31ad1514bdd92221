// Leans the top of a sprite in the wind.

var<private> reach = 10.0;

fn vertex(in: Vertex) -> vec2f {
    return in.position + vec2(cos(in.time * 2.0) * reach * (1.0 - in.uv.y), 0.0);
}
