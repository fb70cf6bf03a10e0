# A lantern with a light, a camera and three variants of its metal. Sourced by make.tcl.

# A primitive's attributes and indices, for a profile of radii and heights turned about an upright axis at x and z.
proc turned {g profile {x 0} {z 0} {sides 24}} {
    foreach {r0 y0} [lrange $profile 0 end-2] {r1 y1} [lrange $profile 2 end] {
        lappend indices {*}[gridIndices [incr first 0] 1 $sides]
        incr first [expr {2 * ($sides + 1)}]
        set length [expr {hypot($r1 - $r0, $y1 - $y0)}]
        foreach {r y} [list $r0 $y0 $r1 $y1] {
            for {set i 0} {$i <= $sides} {incr i} {
                set sin [expr {sin(2 * $::pi * $i / $sides)}]
                set cos [expr {cos(2 * $::pi * $i / $sides)}]
                set out [expr {($y1 - $y0) / $length}]
                lappend points {*}[rounded [expr {$x + $r * $sin}] $y [expr {$z + $r * $cos}]]
                lappend normals {*}[rounded [expr {$out * $sin}] [expr {($r0 - $r1) / $length}] [expr {$out * $cos}]]
            }
        }
    }
    format {"attributes":{"POSITION":%d,"NORMAL":%d},"indices":%d} [$g numbers VEC3 $points] [$g numbers VEC3 $normals] \
        [$g numbers SCALAR $indices short]
}

proc lantern {} {
    set g [Gltf new]
    foreach {color metal roughness} {0.3,0.31,0.33 1 0.5  0.95,0.55,0.4 1 0.3  0.6,0.02,0.02 0 0.25} {
        $g add materials [format {{"pbrMetallicRoughness":{"baseColorFactor":[%s,1],"metallicFactor":%s,"roughnessFactor":%s}}} \
            $color $metal $roughness]
    }
    $g add materials {{"pbrMetallicRoughness":{"baseColorFactor":[0,0,0,1],"metallicFactor":0},"emissiveFactor":[1,0.6,0.2],
        "extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}}}}
    set pieces [list [turned $g {0 0  0.14 0  0.14 0.03  0.11 0.06  0.03 0.06  0.02 0.12  0 0.12}] \
        [turned $g {0 0.32  0.15 0.32  0.15 0.335  0.04 0.41  0.04 0.45  0 0.46}]]
    foreach {x z} {0.07 0.07  -0.07 0.07  0.07 -0.07  -0.07 -0.07} { lappend pieces [turned $g {0.008 0.05  0.008 0.32} $x $z 8] }
    set mappings {"extensions":{"KHR_materials_variants":{"mappings":[{"material":0,"variants":[0]},{"material":1,"variants":[1]},{"material":2,"variants":[2]}]}}}
    $g add meshes [format {{"primitives":%s}} [jsonArray [lmap piece $pieces { format {{%s,"material":0,%s}} $piece $mappings }]]]
    $g add meshes [format {{"primitives":[{%s,"material":3}]}} [turned $g {0 0.12  0.018 0.14  0.02 0.16  0.01 0.2  0 0.22} 0 0 12]]
    $g add cameras {{"type":"perspective","perspective":{"yfov":0.7,"znear":0.05}}}
    $g add nodes {{"name":"frame","mesh":0}}
    $g add nodes {{"name":"flame","mesh":1}}
    $g add nodes {{"name":"glow","translation":[0,0.24,0],"extensions":{"KHR_lights_punctual":{"light":0}}}}
    $g add nodes {{"name":"view","camera":0,"translation":[0,0.55,1.6],"rotation":[-0.1,0,0,0.995]}}
    set extensions {"extensionsUsed":["KHR_lights_punctual","KHR_materials_emissive_strength","KHR_materials_variants"],
"extensions":{"KHR_materials_variants":{"variants":[{"name":"iron"},{"name":"copper"},{"name":"red"}]},
"KHR_lights_punctual":{"lights":[{"type":"point","color":[1,0.62,0.3],"intensity":0.6,"range":3}]}},}
    save lantern.gltf "\{$extensions\n[string range [$g text {0 1 2 3}] 1 end]"
}
lantern
