// The colours that both passes paint with.
const ROSE = vec3f(0.93, 0.24, 0.47);
const CORAL = vec3f(0.99, 0.45, 0.30);
const GOLD = vec3f(1.0, 0.78, 0.22);
const TEAL = vec3f(0.16, 0.73, 0.72);
const BLUE = vec3f(0.18, 0.42, 0.82);
const VIOLET = vec3f(0.52, 0.33, 0.78);
