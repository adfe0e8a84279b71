// iAudio's lower row is the spectrum, up to about 11 kHz. `pitch` runs from 0 to 1 in equal musical steps.
float level(float pitch) { return texture(iAudio, vec2(0.004 * pow(150.0, pitch), 0.25)).r; }

// Its upper row is the waveform, around a half.
float wave(float along) { return 2.0 * texture(iAudio, vec2(along, 0.75)).r - 1.0; }

// From the middle, with the shorter side running from -1 to 1.
vec2 centred(vec2 pixel) { return (2.0 * pixel - iResolution.xy) / min(iResolution.x, iResolution.y); }
