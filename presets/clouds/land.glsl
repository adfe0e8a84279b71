// What the light needs to know about the land. Red and green are its slope, blue is how high its shadow reaches,
// and alpha is how much of the sky it sees.
uniform sampler2D height;

float heightAt(vec2 place) { return textureLod(height, place / TILE, 0.0).r; }

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 place = TILE * pixel / iResolution.xy;
    vec2 texel = vec2(TILE / iResolution.x, 0.0);
    float here = heightAt(place);
    vec2 slope = vec2(heightAt(place + texel.xy), heightAt(place + texel.yx)) - here;

    // Knowing the shadow's height lets the mountains shade the clouds as well as each other.
    vec3 sun = towardsSun();
    float shadow = 0.0;
    float far = 0.06;
    for (int i = 0; i < 28; i++) {
        shadow = max(shadow, heightAt(place + far * sun.xz) - far * sun.y);
        far = 1.14 * far + 0.02;
    }

    float around = 0.0;
    for (int i = 0; i < 6; i++) {
        float angle = 2.4 * float(i);
        around += heightAt(place + 0.06 * float(i + 1) * vec2(cos(angle), sin(angle))) / 6.0;
    }
    color = vec4(slope / texel.x, shadow, clamp(0.7 + 2.5 * (here - around), 0.2, 1.0));
}
