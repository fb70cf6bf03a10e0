// Places a mesh's vertices, and lights them unless that is done for each pixel.
layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec4 inColor;
layout(location = 3) in vec4 inDiffuse;
layout(location = 4) in vec4 inAmbient;
layout(location = 5) in vec4 inSpecular;
layout(location = 6) in vec4 inFinish;
layout(location = 7) in vec4 inTangent;
layout(location = 8) in vec2 inSecondUv;
layout(location = 9) in vec2 inUv;
layout(location = 10) in vec4 inRowX;
layout(location = 11) in vec4 inRowY;
layout(location = 12) in vec4 inRowZ;

#if SKINNED
layout(location = 13) in uvec4 inJoints;
layout(location = 14) in vec4 inWeights;
layout(std140) uniform Joints {
    mat3x4 joints[256]; // TR_MOST_GPU_JOINTS
};

// Linear blend skinning. A vertex with no weights stays where it is.
mat3x4 skin()
{
    return mat3x4(float(dot(inWeights, vec4(1.0)) < 0.5)) + inWeights.x * joints[inJoints.x] +
           inWeights.y * joints[inJoints.y] + inWeights.z * joints[inJoints.z] + inWeights.w * joints[inJoints.w];
}
#endif

void main()
{
    ShadingPoint s = ShadingPoint(inPosition, inNormal, inDiffuse, inAmbient, inSpecular);
    vec4 along = inTangent;
#if SKINNED
    mat3x4 pose = skin();
    s.position = vec4(s.position, 1.0) * pose;
    s.normal = vec4(s.normal, 0.0) * pose;
    along.xyz = vec4(along.xyz, 0.0) * pose;
#endif
#if INSTANCED
    mat3x4 frame = mat3x4(inRowX, inRowY, inRowZ);
    s.position = vec4(s.position, 1.0) * frame;
    // Cofactors carry normals through any stretch, and need no inverse.
    vec3 x = cross(inRowY.xyz, inRowZ.xyz), y = cross(inRowZ.xyz, inRowX.xyz), z = cross(inRowX.xyz, inRowY.xyz);
    float handedness = dot(x, inRowX.xyz) < 0.0 ? -1.0 : 1.0;
    s.normal = s.normal * mat3(x, y, z) * handedness;
    gl_PointSize = inSpecular.a;
#endif
    s.normal = safeNormalize(s.normal);
    gl_Position = toClip * vec4(s.position, 1.0);
#if MAPS_DIFFER
    uvSets = vec4(inUv, inSecondUv);
#elif MAPS
    uv = placeInMap(0, inUv, inSecondUv);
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
#if PHYSICAL
    finish = inFinish;
#endif
#if REFRACTS || BLENDED_GLASS
    vec3 scale = sqrt(inRowX.xyz * inRowX.xyz + inRowY.xyz * inRowY.xyz + inRowZ.xyz * inRowZ.xyz);
    vec3 size = material.extent * scale;
    thickness = material.thickness * dot(scale, vec3(1.0 / 3.0)) + min(size.x, min(size.y, size.z));
#endif
#if TANGENTS
    tangent = vec4(safeNormalize(vec4(along.xyz, 0.0) * frame), along.w * handedness);
#endif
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
#if BASE_MAP
    shaded = vec4(toSrgb(shade(s, 1.0) * mix(exposure, 1.0, s.ambient.a)), s.diffuse.a);
#else
    shaded = outputPixel(throughAtmosphere(shade(s, 1.0), s.position), s.diffuse.a, s.ambient.a);
#endif
#endif
}
