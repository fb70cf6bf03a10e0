// Shared by both stages: what the sky and the air do to a colour. All are linear.

vec3 skyToward(vec3 direction)
{
    return mix(vec3(0.55, 0.68, 0.85), vec3(0.12, 0.27, 0.65), sqrt(clamp(direction.y, 0.0, 1.0)));
}

// The colour at an eye-relative position, as it reaches the eye.
vec3 throughAir(vec3 color, vec3 position)
{
    return color;
}
