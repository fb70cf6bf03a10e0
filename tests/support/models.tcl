# Models small enough to work out by hand.
source $root/packaging/assets/writers.tcl

proc writeBytes {path bytes} { writeFile $path $bytes -translation binary }

# Red and lime above, blue and clear below.
proc quadrants {path} {
    for {set i 0} {$i < 256} {incr i} {
        lappend pixels {*}[lindex {{255 0 0 255} {0 255 0 255} {0 0 255 255} {0 0 255 0}} [expr {$i / 128 * 2 + $i % 16 / 8}]]
    }
    writeBytes $path [png 16 16 $pixels]
}

# A square of side 2 that faces +Z, with this material. In it, TEXTURE is a texture of one colour.
proc square {path material {color {255 255 255 255}}} {
    set g [Gltf new]
    $g add materials [string map [list TEXTURE "{\"index\":[$g texture [png 1 1 $color]]}"] $material]
    $g add meshes [format {{"primitives":[{"attributes":{"POSITION":%d,"NORMAL":%d,"TEXCOORD_0":%d},"indices":%d,"material":0}]}} \
        [$g numbers VEC3 {-1 -1 0 1 -1 0 1 1 0 -1 1 0}] [$g numbers VEC3 [concat {*}[lrepeat 4 {0 0 1}]]] \
        [$g numbers VEC2 {0 1 1 1 1 0 0 0}] [$g numbers SCALAR {0 1 2 0 2 3} short]]
    $g add nodes {{"name":"square","mesh":0}}
    writeFile $path [$g text 0]
}

# An arm 0.2 wide and 2 high, whose top end follows the elbow at y=1. Over a second, `bend` turns the elbow 90 about
# Z, `rise` lifts the shoulder 4, and `grow` morphs a triangle at x=5 from 1 high to 3.
proc arm {path} {
    set g [Gltf new]
    $g add nodes {{"name":"shoulder","children":[1]}}
    $g add nodes {{"name":"elbow","translation":[0,1,0]}}
    $g add nodes {{"name":"skin","mesh":0,"skin":0}}
    $g add nodes {{"name":"flag","mesh":1,"translation":[5,0,0]}}
    $g add skins [format {{"joints":[0,1],"inverseBindMatrices":%d}} \
        [$g numbers MAT4 {1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1 0 0 0 0 1 0 0 0 0 1 0 0 -1 0 1}]]
    $g add meshes [format {{"primitives":[{"attributes":{"POSITION":%d,"JOINTS_0":%d,"WEIGHTS_0":%d},"indices":%d}]}} \
        [$g numbers VEC3 {-0.1 0 0  0.1 0 0  0.1 2 0  -0.1 2 0}] [$g numbers VEC4 {0 0 0 0 0 0 0 0 1 0 0 0 1 0 0 0} short] \
        [$g numbers VEC4 [concat {*}[lrepeat 4 {1 0 0 0}]]] [$g numbers SCALAR {0 1 2 0 2 3} short]]
    $g add meshes [format {{"primitives":[{"attributes":{"POSITION":%d},"targets":[{"POSITION":%d}]}]}} \
        [$g numbers VEC3 {0 0 0 1 0 0 0 1 0}] [$g numbers VEC3 {0 0 0 0 0 0 0 2 0}]]
    $g clip bend {1 rotation {0 1} {0 0 0 1  0 0 0.70710678 0.70710678}}
    $g clip rise {0 translation {0 1} {0 0 0  0 4 0}}
    $g clip grow {3 weights {0 1} {0 1}}
    writeFile $path [$g text {0 2 3}]
}

# An unlit red `board` of side 2 that faces +Z, with the variants Blue and "Green grass", and a point light. Then the
# lights `lamp` and `sun`, and the cameras `eye` and `plan`. The clip `glide` moves `eye` by cubic keys.
proc stage {path} {
    set g [Gltf new]
    set unlit {{"pbrMetallicRoughness":{%s},"extensions":{"KHR_materials_unlit":{}}}}
    $g add materials [format $unlit {"baseColorFactor":[1,0,0,1]}]
    $g add materials [format $unlit "\"baseColorTexture\":{\"index\":[$g texture [png 1 1 {0 0 255 255}]]}"]
    $g add materials [format $unlit {"baseColorFactor":[0,1,0,1]}]
    $g add meshes [format {{"primitives":[{"attributes":{"POSITION":%d,"TEXCOORD_0":%d},"indices":%d,"material":0,"extensions":
        {"KHR_materials_variants":{"mappings":[{"material":1,"variants":[0]},{"material":2,"variants":[1]}]}}}]}} \
        [$g numbers VEC3 {-1 -1 0 1 -1 0 1 1 0 -1 1 0}] [$g numbers VEC2 {0 1 1 1 1 0 0 0}] [$g numbers SCALAR {0 1 2 0 2 3} short]]
    $g add nodes {{"name":"board","mesh":0,"extensions":{"KHR_lights_punctual":{"light":2}}}}
    $g add nodes {{"name":"lamp","translation":[0,0,2],"extensions":{"KHR_lights_punctual":{"light":0}}}}
    $g add nodes {{"name":"sun","extensions":{"KHR_lights_punctual":{"light":1}}}}
    $g add nodes {{"name":"eye","camera":0,"translation":[0,0,3]}}
    $g add nodes {{"name":"plan","camera":1,"translation":[0,0,5]}}
    $g add cameras {{"type":"perspective","perspective":{"yfov":0.785398163,"znear":0.5}}}
    $g add cameras {{"type":"orthographic","orthographic":{"xmag":4,"ymag":3,"znear":0,"zfar":20}}}
    $g add animations [format {{"name":"glide","channels":[{"sampler":0,"target":{"node":3,"path":"translation"}}],
        "samplers":[{"input":%d,"output":%d,"interpolation":"CUBICSPLINE"}]}} \
        [$g numbers SCALAR {0 2}] [$g numbers VEC3 {9 9 9  0 0 3  8 0 0   0 0 0  4 0 3  9 9 9}]]
    set extensions {"extensions":{"KHR_materials_variants":{"variants":[{"name":"Blue"},{"name":"Green grass"}]},
        "KHR_lights_punctual":{"lights":[
            {"type":"spot","color":[1,0.5,0],"intensity":5.340707511,"range":9,"spot":{"outerConeAngle":0.785398163}},
            {"type":"directional","intensity":1.335176878}, {"type":"point"}]}},}
    writeFile $path "\{$extensions[string range [$g text {0 1 2 3 4}] 1 end]"
}
