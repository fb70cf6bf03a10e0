// Places a mesh's vertices, and lights them unless that is done for each pixel.
layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec4 inColor;
layout(location = 3) in vec4 inDiffuse;
layout(location = 4) in vec4 inAmbient;
layout(location = 5) in vec4 inSpecular;
layout(location = 6) in vec4 inRowX;
layout(location = 7) in vec4 inRowY;
layout(location = 8) in vec4 inRowZ;
layout(location = 9) in vec2 inUv;

#if MATERIAL_MAPS
out vec2 uv;
#endif

#if PER_PIXEL
out vec3 position;
// With antialiasing, a sliver's values would otherwise be read from beyond its edge, and sparkle.
centroid out vec3 normal;
flat out vec4 diffuse, ambient, specular;
#if VERTEX_COLORS
centroid out vec4 tint;
#endif
#elif !DEPTH_ONLY
out vec4 shaded;
#endif

void main()
{
    ShadingPoint s = ShadingPoint(inPosition, inNormal, inDiffuse, inAmbient, inSpecular);
#if INSTANCED
    vec4 point = vec4(inPosition, 1.0);
    s.position = vec3(dot(inRowX, point), dot(inRowY, point), dot(inRowZ, point));
    // Cofactors carry normals through any stretch, and need no inverse.
    vec3 x = cross(inRowY.xyz, inRowZ.xyz), y = cross(inRowZ.xyz, inRowX.xyz), z = cross(inRowX.xyz, inRowY.xyz);
    s.normal = vec3(dot(x, inNormal), dot(y, inNormal), dot(z, inNormal)) * (dot(x, inRowX.xyz) < 0.0 ? -1.0 : 1.0);
#endif
    s.normal = safeNormalize(s.normal);
    gl_Position = toClip * vec4(s.position, 1.0);
#if INSTANCED
    gl_PointSize = inSpecular.a;
#endif
#if MATERIAL_MAPS
    uv = inUv * materialTile.xy;
#endif

#if VERTEX_COLORS
    vec4 vertexColor = vec4(fromSrgb(inColor.rgb), inColor.a);
#endif
#if PER_PIXEL
    position = s.position;
    normal = s.normal;
    diffuse = s.diffuse;
    ambient = s.ambient;
    specular = s.specular;
#if VERTEX_COLORS
    tint = vertexColor;
#endif
#elif !DEPTH_ONLY
#if VERTEX_COLORS
    s.diffuse *= vertexColor;
    s.ambient.rgb *= vertexColor.rgb;
#endif
#if TWO_SIDED
    s.normal = faceforward(s.normal, sightTo(s.position), s.normal);
#endif
    shaded = vec4(toSrgb(throughAtmosphere(shade(s, 1.0), s.position)), s.diffuse.a);
#endif
}
