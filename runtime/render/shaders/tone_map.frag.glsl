// Turns an HDR frame into what is shown. The share of a pixel that is not lit passes through as it is.
uniform sampler2D frame;

in vec2 uv;
out vec4 pixel;

void main()
{
    vec4 stored = texelFetch(frame, ivec2(gl_FragCoord.xy), 0);
    vec3 light = undoRollOff(stored.rgb);
    pixel = vec4(toSrgbQuickly(mix(stored.rgb, toneMap(light), stored.a)), 1.0);
}
