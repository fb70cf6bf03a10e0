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
