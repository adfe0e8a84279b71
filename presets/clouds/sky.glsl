// The sun and the air.

// A low sun shines through more air, which takes the blue out of its light.
vec3 sunlight() { return 5.0 * exp(-vec3(0.02, 0.15, 0.36) / (towardsSun().y + 0.07)); }

const vec3 SKYLIGHT = vec3(0.085, 0.15, 0.34);

vec3 sky(vec3 ray) {
    float facing = 0.5 + 0.5 * dot(ray, towardsSun());
    float low = exp(-8.5 * max(ray.y, 0.0));
    vec3 horizon = mix(vec3(0.5, 0.3, 0.36), 0.3 * sunlight() + 0.04, pow(facing, 7.0));
    vec3 light = mix(vec3(0.02, 0.1, 0.3), horizon, low);
    return light + sunlight() * (0.06 * pow(facing, 90.0) + 0.35 * pow(facing, 900.0));
}

// Far things fade to the colour of the sky behind them.
vec3 throughAir(vec3 light, vec3 ray, float far) { return mix(sky(ray), light, exp(-0.007 * far - 0.0011 * far * far)); }
