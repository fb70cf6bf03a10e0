// A pixel's coverage follows from its distance to the segment, which antialiases it at any quality.
flat in vec4 ends, neighbours, color, shape, course, dashAndJoins;
out vec4 pixel;

const float HEAD_SPREAD = 0.38, TIE = 0.003, OPAQUE = 0.98;

float distanceTo(vec2 point, vec2 a, vec2 b)
{
    vec2 run = b - a;
    return distance(point, a + run * clamp(dot(point - a, run) / max(dot(run, run), 1e-12), 0.0, 1.0));
}

// `back` is how far behind the tip the pixel is, and `aside` how far from the shaft.
float headCoverage(float back, float aside, float size)
{
    float inside = min((back * HEAD_SPREAD - aside) * inversesqrt(1.0 + HEAD_SPREAD * HEAD_SPREAD), size - back);
    return size > 0.0 ? clamp(inside + 0.5, 0.0, 1.0) : 0.0;
}

// Undoes the perspective.
float metresAt(float share)
{
    share = clamp(share, 0.0, 1.0);
    return mix(course.x, course.y, share * course.z / mix(course.w, course.z, share));
}

float dashedUpTo(float metres)
{
    float period = dashAndJoins.x + dashAndJoins.y, whole = floor(metres / period);
    return whole * dashAndJoins.x + min(metres - whole * period, dashAndJoins.x);
}

// A box filter one pixel long, so that distant dashes merge into a paler line.
float dashCoverage(float along, float extent)
{
    if (dashAndJoins.x <= 0.0)
        return 1.0;
    along = clamp(along, 0.0, extent);
    float from = metresAt((along - 0.5) / extent), to = metresAt((along + 0.5) / extent);
    return to > from ? clamp((dashedUpTo(to) - dashedUpTo(from)) / (to - from), 0.0, 1.0) : 1.0;
}

void main()
{
    vec2 point = gl_FragCoord.xy, a = ends.xy, b = ends.zw;
    float extent = max(distance(a, b), 1e-4);
    vec2 direction = (b - a) / extent;
    float along = dot(point - a, direction), aside = abs(dot(point - a, vec2(-direction.y, direction.x)));

    // The shaft stops inside a head, which leaves the tip sharp.
    vec2 trim = min(shape.yz * 0.8, extent);
    float coverage = clamp(shape.x + 0.5 - distanceTo(point, a + direction * trim.x, b - direction * trim.y), 0.0, 1.0);
    coverage *= shape.w * dashCoverage(along, extent);

    // Where segments overlap at a join, the nearer has the pixel, so that none is blended twice.
    float own = distanceTo(point, a, b);
    if ((dashAndJoins.z > 0.0 && distanceTo(point, neighbours.xy, a) < own + TIE) ||
        (dashAndJoins.w > 0.0 && distanceTo(point, b, neighbours.zw) < own - TIE))
        coverage = 0.0;

    coverage = max(coverage, max(headCoverage(along, aside, shape.y), headCoverage(extent - along, aside, shape.z)));
    float alpha = coverage * color.a;
#if BLENDED
    if (alpha <= 0.0 || alpha >= OPAQUE)
        discard;
#else
    if (alpha < OPAQUE)
        discard;
#endif
    pixel = vec4(color.rgb * alpha, alpha);
}
