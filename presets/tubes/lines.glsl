// Lays a tube along each crest of the slope. Alpha is the white-hot core.
uniform sampler2D slope;

uniform float thickness = 0.004;             // 0.001..0.01 as a share of the shorter side
uniform float threshold = 0.07;              // 0.01..0.4 how strong an outline must be
uniform float ownColor = 0.6;                // 0..1 how much of the picture's colour the gas takes
uniform vec3 upper = vec3(0.41, 0.9, 1.0);   // color
uniform vec3 lower = vec3(0.89, 0.42, 0.93); // color

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    vec3 here = texture(slope, uv).xyz;
    vec2 across = here.xy / max(here.z, 1e-5) * span(bend);
    float ahead = texture(slope, uv + across).z;
    float behind = texture(slope, uv - across).z;

    // A bell curve through the three readings says how far away the crest is, however strong the outline.
    vec3 bell = log(vec3(behind, here.z, ahead) + 0.002);
    float toCrest = 0.5 * (bell.z - bell.x) / max(2.0 * bell.y - bell.x - bell.z, 0.02);
    float offAxis = abs(toCrest) * bend / thickness;
    float lit = smoothstep(0.75 * threshold, 1.25 * threshold, here.z);

    // The gas takes the colour of the outline's brighter side, made pure.
    vec3 source = max(textureLod(iChannel0, onSource(uv + across), 2.0).rgb, 0.0) + 0.01;
    vec3 pure = pow(source / max(source.r, max(source.g, source.b)), vec3(3.0));
    vec3 chosen = mix(lower, upper, smoothstep(0.35, 0.65, uv.y));
    vec3 gas = mix(chosen * chosen * chosen, pure, ownColor * (1.0 - min(pure.r, min(pure.g, pure.b))));
    color = lit * vec4(gas * (1.0 - smoothstep(0.6, 1.1, offAxis)), exp(-7.0 * offAxis * offAxis));
}
