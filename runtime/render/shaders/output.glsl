// From linear light to what a target holds.

// Tone mapping: linear up to 0.8, above which bright light rolls off instead of clipping.
vec3 toneMap(vec3 color)
{
    vec3 excess = max(color - 0.8, 0.0);
    return color - excess + excess / (1.0 + excess * 5.0);
}

vec3 toSrgb(vec3 linear)
{
    return mix(linear * 12.92, 1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

// Within a quarter of a step of toSrgb() from 0 to 1, and far cheaper in software.
vec3 toSrgbQuickly(vec3 linear)
{
    vec3 root = sqrt(sqrt(clamp(linear, 0.0031308, 1.0)));
    return min(linear * 12.92, -0.07297 + root * (0.26172 + root * (0.94401 - 0.13308 * root)));
}

vec3 fromSrgb(vec3 srgb)
{
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}
