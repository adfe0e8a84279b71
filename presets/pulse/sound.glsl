// A sound pass: it returns the left and right sample for a time. This one is a drum, a bass, a hi-hat and a tune.

uniform float tempo = 116.0; // 60..180 beats a minute
uniform float volume = 0.5;  // 0..1

const float TAU = 6.2831853;

float pitch(float semitones) { return 55.0 * exp2(semitones / 12.0); }

// A note rises in a few milliseconds and is gone before the next, or it would click.
float envelope(float age, float length, float decay) {
    return smoothstep(0.0, 0.004, age) * smoothstep(length, 0.8 * length, age) * exp(-decay * age);
}

float noise(int number) {
    uint bits = uint(number) * 747796405u;
    bits = (bits ^ bits >> 15) * 2246822519u;
    return float((bits ^ bits >> 13) & 65535u) / 32768.0 - 1.0;
}

vec2 mainSound(int number, float time) {
    float beat = 60.0 / tempo, tick = beat / 4.0;
    int step = int(time / tick);
    float root = float[](0.0, -4.0, 3.0, -2.0)[step / 16 % 4];
    float note = float[](36.0, 43.0, 48.0, 50.0, 55.0, 48.0, 60.0)[step % 7];

    float age = mod(time, beat);
    float drum = sin(TAU * (46.0 * age - 5.0 * exp(-28.0 * age))) * envelope(age, beat, 7.0);

    age = mod(time + 0.5 * beat, beat);
    float phase = TAU * pitch(root + 12.0) * age;
    float bass = sin(phase + 2.5 * exp(-9.0 * age) * sin(phase)) * envelope(age, 0.5 * beat, 4.0);
    float hat = (noise(number) - noise(number + 1)) * envelope(age, beat, 45.0);

    age = time - float(step) * tick;
    phase = TAU * pitch(root + note) * age;
    float tune = sin(phase + 1.2 * exp(-20.0 * age) * sin(2.0 * phase)) * envelope(age, tick, 14.0);
    vec2 pan = 0.5 + 0.35 * sin(1.3 * time) * vec2(1.0, -1.0);

    return volume * (0.55 * drum + 0.22 * bass + 0.07 * hat + 0.2 * tune * pan);
}
