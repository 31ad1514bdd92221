// The entry points for quads that have no material and no effect.

override QD_SLOTS: u32;
override QD_SHAPES: bool;

struct QdPlain {
    @builtin(position) clip: vec4f,
    @location(0) at: vec3f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) limits: vec4f,
    @location(3) @interpolate(flat, either) style: u32,
}

@vertex
fn qd_place(@builtin(vertex_index) index: u32, quad: QdQuad) -> QdPlain {
    let corner = qd_corner(index, quad, vec2(0.0));
    let color = vec4(quad.color.rgb * quad.color.a, select(quad.color.a, 0.0, (quad.style & QD_ADDS) != 0u));
    return QdPlain(qd_clip(corner.point), corner.at, color, corner.limits, corner.style);
}

@fragment
fn qd_fill(in: QdPlain) -> @location(0) vec4f {
    let kind = in.style & QD_KIND;
    if QD_SHAPES && kind > QD_LINEAR {
        return in.color * qd_coverage(kind, in.at, in.limits, 0.0);
    }
    if QD_SLOTS > 0u && kind != QD_FLAT {
        return in.color * qd_read(in.style, qd_within(qd_filtered(in.at.xy, in.style), in.limits), 0);
    }
    return in.color;
}
