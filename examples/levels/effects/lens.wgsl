// Magnifies what is behind it.

var<private> power = 0.5;

fn fragment(in: Fragment) -> vec4f {
    let offset = in.uv * 2.0 - 1.0;
    let shift = offset * power * (1.0 - dot(offset, offset)) * 0.5 / vec2(dpdx(in.uv.x), dpdy(in.uv.y));
    return vec4(behind(in.screen - shift / in.screen_size).rgb + 0.1, in.color.a);
}
