// There is no vertex data. Each drop works out where it is from its number and
// the time, so nothing is remembered between frames.
attribute float vertexId;
uniform float numVerts;
uniform float time;
uniform vec2 resolution;

uniform float speed = 1.0; // 0.1..3 how fast the rain falls
uniform float wind = 0.18; // -0.5..0.5 how far it leans

varying float vNear;   // 0 on the horizon, 1 at our feet
varying float vRipple; // below 0 while falling, then from 0 to 1
varying float vLean;
varying float vPixel;  // one pixel, where the point runs from -1 to 1

// GLSL ES 1.00 has no bit operations, so this scrambles whole numbers that are
// small enough for a float to hold exactly.
float random(float a, float b) {
    b = mod(b, 2048.0);
    float h = mod(a * 173.0 + b * 619.0 + 41.5, 2039.0) - 0.5;
    h = mod(h * h + a * 7.0 + 0.5, 2039.0) - 0.5;
    return mod(h * h + b * 11.0 + 0.5, 2039.0) / 2039.0;
}

void main() {
    vNear = pow((vertexId + 1.0) / numVerts, 2.0);

    // The fraction is the drop's progress. The whole part counts its falls, and
    // picks a new place for each, so the pattern does not repeat.
    float clock = time * speed * mix(0.5, 0.85, vNear) + random(vertexId, 2000.0);
    float life = fract(clock);
    float x = 2.4 * random(vertexId, floor(clock)) - 1.2;

    // It falls for 70% of its life, and is a ripple for the rest.
    vRipple = (life - 0.7) / 0.3;
    float ground = mix(-0.42, -1.0, vNear);
    float height = max(1.0 - life / 0.7, 0.0) * (1.2 - ground);
    x -= wind * (height * resolution.y / resolution.x);

    float size = resolution.y * (vRipple < 0.0 ? mix(0.04, 0.13, vNear) : mix(0.03, 0.2, vNear));
    gl_Position = vec4(x, ground + height, 0.0, 1.0);
    gl_PointSize = size;
    vLean = wind;
    vPixel = 2.0 / size;
}
