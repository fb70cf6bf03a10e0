// From linear light to what a target holds. Whatever is lit writes its pixels through outputPixel().

uniform float exposure;

vec3 toSrgb(vec3 linear)
{
    return mix(linear * 12.92, 1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

// Within a hundredth of a step of toSrgb() from 0 to 1, and far cheaper in software.
vec3 toSrgbQuickly(vec3 linear)
{
    vec3 root = sqrt(sqrt(clamp(linear, 0.0031308, 1.0)));
    vec3 high = -0.557556 + root * (0.272752 + root * -0.062759);
    return min(linear * 12.92, -0.061630 + root * (0.164974 + root * (1.244214 + root * high)));
}

vec3 fromSrgb(vec3 srgb)
{
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

// Linear up to 0.8, above which it nears 1.
vec3 rollOff(vec3 light)
{
    vec3 excess = max(light - 0.8, 0.0);
    return min(light, 0.8) + excess / (1.0 + excess * 5.0);
}

// Its inverse, up to about 40.
vec3 undoRollOff(vec3 stored)
{
    vec3 excess = clamp(stored - 0.8, 0.0, 0.199);
    return min(stored, 0.8) + excess / (1.0 - excess * 5.0);
}

vec3 toneMap(vec3 light)
{
#if TONEMAP == FILMIC_TONEMAP
    // Narkowicz's fit of the ACES curve, scaled so that middle grey stays as it is.
    light *= 0.72;
    return min(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1.0);
#elif TONEMAP == NEUTRAL_TONEMAP
    // After Khronos PBR Neutral: colours below the shoulder stay as they are, pure ones keep their hue above it, and the
    // brightest go white. In paler ones each channel rolls off by itself, or a low sun would turn salmon pink.
    float peak = max(max(light.r, light.g), max(light.b, 1.0));
    vec3 hue = light / peak;
    float purity = 1.0 - min(min(hue.r, hue.g), hue.b);
    purity *= purity * purity;
    vec3 color = mix(rollOff(light), hue, 0.8 * purity * purity * min(peak - 1.0, 1.0));
    return mix(color, vec3(1.0), clamp(0.02 * (peak - 2.0), 0.0, 1.0));
#else
    return min(light, 1.0);
#endif
}

// `unlit`, from 0 to 1, is the share of the colour that is to be shown exactly.
//
// An HDR frame holds exposed linear light, and in alpha the share of the pixel that is lit. Its highlights are rolled off
// reversibly, after Karis: one sample of a glint would otherwise outweigh the rest of its pixel, and alias.
vec4 outputPixel(vec3 color, float opacity, float unlit)
{
#if HDR
    return vec4(mix(rollOff(color * exposure), min(color, 1.0), unlit), opacity * (1.0 - unlit));
#else
    return vec4(toSrgbQuickly(mix(toneMap(color * exposure), color, unlit)), opacity);
#endif
}

// The light that gives this pixel of a copy of the frame. Outside an HDR frame that is a guess, from the neutral curve.
vec3 lightInFrame(vec4 pixel)
{
#if HDR
    return mix(pixel.rgb, undoRollOff(pixel.rgb), pixel.a) / max(exposure, 1e-6);
#else
    return undoRollOff(min(fromSrgb(pixel.rgb), 0.97)) / max(exposure, 1e-6);
#endif
}
