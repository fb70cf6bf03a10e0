// glTF's material model: how a surface reflects lights and its environment. A light's colour is its irradiance over pi,
// so each lobe here is pi times its BRDF.

#if PHYSICAL
struct Surface {
    vec3 position, toEye;
    vec3 normal, smoothNormal; // with and without the normal map
    vec3 base, shadeBase;      // the colour under lights, and under the environment
    vec3 f0;                   // a dielectric's reflectance head-on
    float f90;                 // and at a grazing angle
    float metal, roughness, transmission, occlusion;
    float clearcoat, clearcoatRoughness;
    vec3 clearcoatNormal;
    vec3 sheenColor;
    float sheenRoughness;
    float iridescence, filmThickness;
    float anisotropy;
    vec3 grain; // the direction along which it is rougher
};

// What does not depend on the light.
struct Response {
    float facing;
    vec3 f0;
    float f90;
    vec3 single, multiple; // the shares of the environment that are reflected after one bounce, and after more
    float entering;        // the share that goes in, to be scattered or transmitted
    float sheenAlbedo, clearcoatFresnel;
};

struct Reflection {
    vec3 diffuse, specular, sheen, clearcoat;
};

// A polished surface would otherwise show a light as one pixel, too bright for a half float.
const float LEAST_LIGHT_ALPHA = 0.012, BRIGHTEST_LOBE = 400.0;

float largest(vec3 v)
{
    return max(v.x, max(v.y, v.z));
}

float schlickWeight(float cosine)
{
    float x = clamp(1.0 - cosine, 0.0, 1.0), squared = x * x;
    return squared * squared * x;
}

// Least-squares fits to integrals over the hemisphere, with a mean error of about 0.01. They take a table's place, and
// so need no texture unit. Rows are powers 0 to 3 of the roughness, and columns powers 0, 2, 4 and 8 of 1 - cosine.
const mat4 GGX_ALBEDO = mat4(0.9653, 0.5719, -1.6459, 0.4068, 0.0310, -0.0420, -2.2679, 3.0656,
                             0.1847, -3.2177, 10.5086, -8.1011, -0.1982, 1.9653, -4.7793, 3.5409);
const mat4 GGX_GRAZING_ALBEDO = mat4(0.0026, -0.0033, -0.0066, 0.0078, -0.1327, 0.1790, 0.4878, -0.5491,
                                     0.9199, 0.6122, -5.8036, 4.3824, 0.3665, -4.1464, 8.7693, -5.0378);
const mat4 SHEEN_ALBEDO = mat4(0.0059, -0.1858, 0.7304, -0.3933, -0.0896, 1.7322, 0.9509, -1.9898,
                               -0.1900, 4.7798, -14.8447, 9.7952, 2.8711, -11.6528, 17.8182, -8.6574);

float fitted(mat4 fit, float facing, float r)
{
    float x2 = (1.0 - facing) * (1.0 - facing), x4 = x2 * x2;
    return clamp(dot(vec4(1.0, r, r * r, r * r * r), fit * vec4(1.0, x2, x4, x4 * x4)), 0.0, 1.0);
}

// Fdez-Aguera's multiple scattering: what the single bounce loses goes round again, so a white surface loses nothing.
vec3 laterBounces(vec3 single, vec3 f0, float f90, float albedo)
{
    vec3 kept = (1.0 - albedo) * mix(f0, vec3(f90), 1.0 / 21.0);
    return single * kept / (1.0 - kept);
}

#if IRIDESCENCE
// The Fourier transform of the eye's colour matching functions, as Belcour and Barla's Gaussians, in linear sRGB.
// `path` is in nanometres.
vec3 spectralResponse(float path, vec3 shift)
{
    const vec3 AREA = vec3(0.8459, 1.0002, 1.0011), MEAN = vec3(1.6810, 1.7953, 2.2084);
    const vec3 VARIANCE = vec3(4.3278, 9.3046, 6.6121) * 1e-3;
    const mat3 FROM_XYZ = mat3(3.2405, -0.9693, 0.0556, -1.5371, 1.8760, -0.2040, -0.4985, 0.0416, 1.0572);
    float phase = 6.2831853e-3 * path;
    vec3 xyz = AREA * cos(MEAN * phase + shift) * exp(-VARIANCE * phase * phase);
    xyz.x += 0.1539 * cos(2.2399 * phase + shift.x) * exp(-4.5282e-3 * phase * phase);
    return FROM_XYZ * xyz;
}

// Thin-film interference by Airy's sum, to its second term. Gives the f0 with which Schlick's formula agrees at this angle.
vec3 underThinFilm(vec3 f0, float facing, float nanometres)
{
    float film = mix(1.0, material.iridescenceIor, smoothstep(0.0, 0.03, nanometres));
    float inside = sqrt(max(1.0 - (1.0 - facing * facing) / (film * film), 0.0));
    float step = (film - 1.0) / (film + 1.0), top = mix(step * step, 1.0, schlickWeight(facing));
    vec3 root = sqrt(min(f0, 0.9999)), below = (1.0 + root) / (1.0 - root), steps = (below - film) / (below + film);
    vec3 bottom = mix(steps * steps, vec3(1.0), schlickWeight(inside));
    vec3 shift = 3.14159265 * (1.0 + vec3(lessThan(below, vec3(film))));
    vec3 roundTrip = clamp(top * bottom, 1e-5, 0.9999), amplitude = sqrt(roundTrip);
    vec3 escaping = (1.0 - top) * (1.0 - top) * bottom / (1.0 - roundTrip);
    float path = 2.0 * film * nanometres * inside;
    vec3 fringes = spectralResponse(path, shift) + amplitude * spectralResponse(2.0 * path, 2.0 * shift);
    vec3 fresnel = top + escaping + 2.0 * (escaping - (1.0 - top)) * amplitude * fringes;
    float weight = min(schlickWeight(facing), 0.9999);
    return clamp((fresnel - weight) / (1.0 - weight), 0.0, 1.0);
}
#endif

Response responseOf(Surface s)
{
    Response r;
    r.facing = clamp(dot(s.normal, s.toEye), 1e-3, 1.0);
    vec3 dielectricF0 = s.f0, metalF0 = min(s.base, 1.0);
    float dielectricF90 = s.f90;
#if IRIDESCENCE
    vec3 film = underThinFilm(mix(dielectricF0, metalF0, s.metal), r.facing, s.filmThickness);
    dielectricF0 = mix(dielectricF0, film, s.iridescence);
    dielectricF90 = mix(dielectricF90, 1.0, s.iridescence);
    metalF0 = mix(metalF0, film, s.iridescence);
#endif
#if SIMPLE
    float edge = schlickWeight(r.facing) * (1.0 - s.roughness);
    vec3 dielectric = mix(dielectricF0, vec3(dielectricF90), edge);
    r.single = mix(dielectric, mix(metalF0, vec3(1.0), edge), s.metal);
    r.multiple = vec3(0.0);
    r.entering = (1.0 - s.metal) * (1.0 - largest(dielectric));
#else
    // The split sum. Metal and dielectric are worked out apart, since later bounces are not linear in f0.
    float albedo = fitted(GGX_ALBEDO, r.facing, s.roughness), grazing = fitted(GGX_GRAZING_ALBEDO, r.facing, s.roughness);
    grazing = min(grazing, albedo);
    vec3 dielectric = dielectricF0 * (albedo - grazing) + dielectricF90 * grazing;
    vec3 metal = metalF0 * (albedo - grazing) + grazing;
    vec3 dielectricLater = laterBounces(dielectric, dielectricF0, dielectricF90, albedo);
    r.single = mix(dielectric, metal, s.metal);
    r.multiple = mix(dielectricLater, laterBounces(metal, metalF0, 1.0, albedo), s.metal);
    r.entering = (1.0 - s.metal) * (1.0 - largest(dielectric + dielectricLater));
#endif
    r.f0 = mix(dielectricF0, metalF0, s.metal);
    r.f90 = mix(dielectricF90, 1.0, s.metal);
    r.sheenAlbedo = r.clearcoatFresnel = 0.0;
#if SHEEN
    r.sheenAlbedo = fitted(SHEEN_ALBEDO, r.facing, s.sheenRoughness);
#endif
#if CLEARCOAT
    float coatFacing = clamp(dot(s.clearcoatNormal, s.toEye), 0.0, 1.0);
    r.clearcoatFresnel = 0.04 * fitted(GGX_ALBEDO, coatFacing, s.clearcoatRoughness) +
                         0.96 * fitted(GGX_GRAZING_ALBEDO, coatFacing, s.clearcoatRoughness);
#endif
    return r;
}

// GGX with Hammon's form of Smith's height-correlated visibility.
float ggx(float roughness, float toHalf, float toLight, float toEye)
{
    float alpha = max(roughness * roughness, LEAST_LIGHT_ALPHA);
    float root = alpha / (toHalf * toHalf * (alpha * alpha - 1.0) + 1.0);
    return min(0.5 * root * root / max(mix(2.0 * toLight * toEye, toLight + toEye, alpha), 1e-5), BRIGHTEST_LOBE);
}

#if ANISOTROPY
float anisotropicGgx(Surface s, vec3 halfway, vec3 toLight)
{
    float across = max(s.roughness * s.roughness, LEAST_LIGHT_ALPHA);
    vec3 alpha = vec3(mix(across, 1.0, s.anisotropy * s.anisotropy), across, 1.0);
    mat3 frame = mat3(s.grain, cross(s.normal, s.grain), s.normal);
    vec3 h = halfway * frame / alpha, l = toLight * frame, v = s.toEye * frame;
    float spread = max(dot(h, h), 1e-6), masking = abs(l.z) * length(v * alpha) + abs(v.z) * length(l * alpha);
    return min(0.5 / max(alpha.x * alpha.y * spread * spread * masking, 1e-9), BRIGHTEST_LOBE);
}
#endif

// Estevez and Kulla's distribution of fibres, with Neubelt and Pettineo's visibility.
float sheenLobe(float roughness, float toHalf, float toLight, float toEye)
{
    float power = 1.0 / (roughness * roughness);
    return (2.0 + power) * pow(max(1.0 - toHalf * toHalf, 1e-4), 0.5 * power) / (8.0 * (toLight + toEye - toLight * toEye));
}

void addLight(inout Reflection sum, Surface s, Response r, vec3 toLight, vec3 diffuseLight, vec3 specularLight)
{
    vec3 halfway = safeNormalize(toLight + s.toEye);
    float lit = clamp(dot(s.normal, toLight), 0.0, 1.0), toHalf = clamp(dot(s.normal, halfway), 0.0, 1.0);
    float weight = schlickWeight(dot(halfway, s.toEye));
#if ANISOTROPY
    float lobe = anisotropicGgx(s, halfway, toLight);
#else
    float lobe = ggx(s.roughness, toHalf, lit, r.facing);
#endif
    sum.diffuse += lit * diffuseLight;
    sum.specular += lit * lobe * mix(r.f0, vec3(r.f90), weight) * specularLight;
#if SHEEN
    sum.sheen += lit * sheenLobe(s.sheenRoughness, toHalf, lit, r.facing) * specularLight;
#endif
#if CLEARCOAT
    vec3 coat = clamp(s.clearcoatNormal * mat3(halfway, toLight, s.toEye), 0.0, 1.0);
    sum.clearcoat += coat.y * ggx(s.clearcoatRoughness, coat.x, coat.y, coat.z) * mix(0.04, 1.0, weight) * specularLight;
#endif
}

Reflection fromLights(Surface s, Response r)
{
    Reflection sum = Reflection(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
    float sunlight = DIRECT * sunlightOn(s.position, s.smoothNormal);
    addLight(sum, s, r, toSunAndFill.xyz, sunlight * sunDiffuse.rgb, sunlight * sunSpecular.rgb);
#if LOCAL_LIGHTS
    LocalLightList lights = localLightsAt(s.position, s.smoothNormal);
    WHILE(hasLocalLight(lights)) {
        IncidentLight light = nextLocalLight(lights, s.position);
        addLight(sum, s, r, light.direction, DIRECT * light.diffuse, DIRECT * light.specular);
    } END_WHILE(hasLocalLight(lights))
#endif
    sum.diffuse *= s.base;
#if !SIMPLE
    sum.specular *= 1.0 + r.multiple / max(r.single, 1e-4);
#endif
    return sum;
}

// A rough lobe leans from the mirror's direction towards the normal.
vec3 mirrored(vec3 toEye, vec3 normal, float roughness)
{
    vec3 direction = reflect(-toEye, normal);
#if !SIMPLE
    float alpha = roughness * roughness;
    direction = safeNormalize(mix(direction, normal, alpha * alpha));
#endif
    return specularEnvironment(direction, roughness) + ambientAndLightCount.rgb;
}

void addEnvironment(inout Reflection sum, Surface s, Response r)
{
    vec3 irradiance = s.occlusion * (diffuseEnvironment(s.normal) + ambientAndLightCount.rgb), normal = s.normal;
#if ANISOTROPY
    // The normal is bent as a cylinder along the grooves would bend it, which stretches the reflection across them.
    vec3 groove = cross(s.normal, s.grain);
    float straight = 1.0 - s.anisotropy * (1.0 - s.roughness);
    straight *= straight;
    normal = safeNormalize(mix(s.toEye - groove * dot(groove, s.toEye), normal, straight * straight));
#endif
    float open = 1.0;
#if OCCLUSION_MAP
    // Lagarde's specular occlusion.
    open = clamp(pow(r.facing + s.occlusion, exp2(-16.0 * s.roughness - 1.0)) - 1.0 + s.occlusion, 0.0, 1.0);
#endif
    sum.diffuse += irradiance * s.shadeBase;
    sum.specular += open * r.single * mirrored(s.toEye, normal, s.roughness) + r.multiple * irradiance;
    sum.sheen += irradiance * r.sheenAlbedo;
#if CLEARCOAT
    sum.clearcoat += s.occlusion * r.clearcoatFresnel * mirrored(s.toEye, s.clearcoatNormal, s.clearcoatRoughness);
#endif
}

// All that leaves the surface, given what comes through it from behind and what it emits. Each layer dims those below.
vec3 leaving(Surface s, Response r, vec3 transmitted, vec3 emitted)
{
    Reflection sum = fromLights(s, r);
    addEnvironment(sum, s, r);
    vec3 color = r.entering * mix(sum.diffuse, transmitted * s.base, s.transmission) + sum.specular;
#if SHEEN
    color = color * (1.0 - largest(s.sheenColor) * r.sheenAlbedo) + s.sheenColor * sum.sheen;
#endif
    color += emitted;
#if CLEARCOAT
    color = color * (1.0 - s.clearcoat * r.clearcoatFresnel) + s.clearcoat * sum.clearcoat;
#endif
    return color;
}
#endif
