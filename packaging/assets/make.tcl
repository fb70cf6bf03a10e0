# Writes lib/assets/, which holds nothing that was not made here.
#   usage: tclsh make.tcl
set here [file dirname [file normalize [info script]]]
source $here/writers.tcl
cd $here/../../lib/assets
expr {srand(1)}
set pi [expr {acos(-1)}]

proc save {name bytes} {
    set channel [open $name wb]
    puts -nonewline $channel $bytes
    close $channel
}

proc rounded {args} { lmap number $args {expr {round($number * 1e4) / 1e4}} }

# `color` is a lambda from u and v to r g b ?a?, in 0-255.
proc paint {name size color} {
    for {set i 0} {$i < $size * $size} {incr i} {
        set parts [apply [list {u v} $color] [expr {($i % $size + 0.5) / $size}] [expr {($i / $size + 0.5) / $size}]]
        foreach part [lrange [list {*}$parts 255] 0 3] { lappend pixels [expr {max(0, min(255, int($part)))}] }
    }
    save $name [png $size $size $pixels]
}

paint boards.png 256 {
    set board [expr {int($v * 4)}]
    set grain [expr {sin(90 * $v + 2.5 * sin(6.2832 * $u + 2 * $board) + 40 * $board)}]
    set isGap [expr {fmod($v * 4, 1) < 0.03 || fmod($u + 0.37 * $board, 1) < 0.006}]
    lmap part {196 150 104} {expr {$part * ($isGap ? 0.55 : 0.9 + 0.03 * $grain + 0.035 * ($board * 3 % 4))}}
}

paint glaze.png 256 {
    set wave [expr {abs($v - 0.56 - 0.07 * sin(50.265 * $u))}]
    set isBlue [expr {$wave < 0.018 || abs($v - 0.42) < 0.012 || abs($v - 0.7) < 0.012 || $v < 0.1 || $v > 0.92
        || hypot((fmod($u * 8, 1) - 0.5) / 3.2, $v - 0.8) < 0.035}]
    expr {$isBlue ? {28 62 150} : {244 243 236}}
}

paint leaf.png 128 {
    set across [expr {abs($u - 0.5)}]
    set edge [expr {0.48 * sin(3.1416 * $v) ** 0.7 * (0.8 + 0.2 * abs(sin(28 * $v + 30 * $across)))}]
    set isVein [expr {$across < 0.012 || fmod($v * 9 + $across * 9, 1) < 0.08}]
    list {*}[expr {$isVein ? {140 190 90} : {52 128 56}}] [expr {$across < $edge ? 255 : 0}]
}

# Smooth noise from 0 to 1, which repeats after so many cells each way.
proc noise {u v cells} {
    set x [expr {$u * $cells}]
    set y [expr {$v * $cells}]
    set sum 0
    foreach {right down} {0 0  1 0  0 1  1 1} {
        set near [expr {(cos(1.5708 * ($x - int($x) - $right)) * cos(1.5708 * ($y - int($y) - $down))) ** 2}]
        set corner [expr {(int($x) + $right) % $cells * 12.9898 + (int($y) + $down) % $cells * 78.233 + $cells}]
        set sum [expr {$sum + $near * fmod(abs(sin($corner)) * 43758.5453, 1)}]
    }
    return $sum
}

paint grass.png 256 {
    set dry [expr {0.5 * [noise $u $v 5] + 0.3 * [noise $u $v 13] + 0.2 * [noise $u $v 37]}]
    set light [expr {0.72 + 0.18 * [noise $u $v 23] + 0.18 * [noise $u $v 71] + 0.2 * [noise $u $v 173]}]
    lmap lush {84 128 58} straw {158 164 88} {expr {round(($lush + ($straw - $lush) * $dry) * $light / 3) * 3}}
}

# A third of the sky, from the horizon up to a plain #5f97dc. Clouds flatten towards the horizon, as in perspective.
paint clouds.png 512 {
    set up [expr {1 - $v}]
    set away [expr {0.5 * log($up + 0.06) + 2}]
    lassign [lmap shift {0 0.012} {
        tcl::mathop::+ {*}[lmap {cells weight} {5 0.5 11 0.26 23 0.13 47 0.07 97 0.04} {
            expr {$weight * [noise $u [expr {$away + $shift}] $cells]}
        }]
    }] density above
    set cover [expr {max(0, min(1, 7 * ($density - 0.53 - max(0, $up - 0.6)))) * min(1, 9 * $up)}]
    set shade [expr {max(0, min(1, 0.15 + 6 * ($above - $density) + 2 * ($density - 0.6)))}]
    lmap zenith {95 151 220} haze {205 223 240} underside {196 205 222} {
        set clear [expr {$zenith + ($haze - $zenith) * $v ** 4}]
        expr {round($clear + (255 + ($underside - 255) * $shade - $clear) * $cover)}
    }
}

# --- An OBJ with a material file and a texture.
proc vase {} {
    set text "mtllib vase.mtl\no vase\nusemtl glaze\n"
    for {set ring 0} {$ring <= 24} {incr ring} {
        set y [expr {$ring / 24.0}]
        set radius [expr {0.13 + 0.17 * exp(-14 * ($y - 0.42) ** 2) + 0.06 * exp(-120 * ($y - 1) ** 2)}]
        for {set i 0} {$i <= 32} {incr i} {
            set angle [expr {$::pi * ($i % 32) / 16}]
            append text "v [rounded [expr {$radius * sin($angle)}] $y [expr {$radius * cos($angle)}]]\n"
            append text "vt [rounded [expr {$i / 32.0}] $y]\n"
            set last [expr {$ring * 33 + $i + 1}]
            if {$ring && $i} { append text "f [lmap back {34 33 0 1} {set n [expr {$last - $back}]; string cat $n/$n}]\n" }
        }
    }
    save vase.obj $text
    save vase.mtl "newmtl glaze\nKd 1 1 1\nKs 0.8 0.8 0.8\nNs 120\nmap_Kd glaze.png\n"
}
vase

# --- A PLY cloud of coloured points.
proc galaxy {count} {
    set file "ply\nformat binary_little_endian 1.0\nelement vertex $count\n"
    foreach name {x y z} { append file "property float $name\n" }
    foreach name {red green blue} { append file "property uchar $name\n" }
    append file "end_header\n"
    for {set i 0} {$i < $count} {incr i} {
        set r [expr {rand() ** 1.3}]
        set angle [expr {$i % 2 * $::pi + 6 * $r + (rand() - rand()) * (0.35 + 2 * (1 - $r) ** 4)}]
        append file [binary format r3c3 \
            [list [expr {$r * cos($angle)}] [expr {(rand() - rand()) * 0.14 * (1.1 - $r)}] [expr {$r * sin($angle)}]] \
            [list [expr {int(255 - 170 * $r)}] [expr {int(225 - 130 * $r)}] [expr {int(130 + 125 * $r)}]]]
    }
    save galaxy.ply $file
}
galaxy 1500

# A grid of `rows` by `columns` cells, as triangles, whose first vertex is `first`.
proc gridIndices {first rows columns} {
    for {set cell 0} {$cell < $rows * $columns} {incr cell} {
        set a [expr {$first + $cell + $cell / $columns}]
        set b [expr {$a + $columns + 1}]
        lappend indices $a [expr {$a + 1}] [expr {$b + 1}] $a [expr {$b + 1}] $b
    }
    return $indices
}

# --- A metal ball with a morph that puts out spines.
proc urchin {} {
    for {set i 0} {$i < 25 * 37} {incr i} {
        set down [expr {$::pi * ($i / 37) / 24}]
        set round [expr {$::pi * ($i % 37 % 36) / 18}]
        set point [list [expr {sin($down) * sin($round)}] [expr {-cos($down)}] [expr {sin($down) * cos($round)}]]
        set spine [expr {sin($down) * (cos(3 * $round) * cos(4 * $down)) ** 4}]
        lappend points {*}[rounded {*}$point]
        lappend shifts {*}[rounded {*}[lmap part $point {expr {$part * ($spine - 0.25)}}]]
    }
    set g [Gltf new]
    $g add materials {{"pbrMetallicRoughness":{"baseColorFactor":[1,0.62,0.16,1],"roughnessFactor":0.4}}}
    set at [$g numbers VEC3 $points]
    $g add meshes [format {{"primitives":[{"attributes":{"POSITION":%d,"NORMAL":%d},"indices":%d,"material":0,
        "targets":[{"POSITION":%d}]}]}} $at $at [$g numbers SCALAR [gridIndices 0 24 36] short] [$g numbers VEC3 $shifts]]
    $g add nodes {{"name":"urchin","mesh":0}}
    $g clip bristle {0 weights {0 0.3 0.9 1.2 2.1 2.4 2.8 3} {0 0.1 0.9 1 1 0.9 0.1 0}}
    save urchin.gltf [$g text 0]
}
urchin
source $here/lantern.tcl

# --- A figure with one skin over a skeleton. Each bone has a parent and a place in the world.
set bones {hips {{} {0 0.86 0}} chest {hips {0 1.1 0}} head {chest {0 1.45 0}}}
foreach side {left right} x {1 -1} {
    foreach {bone parent place} {Arm chest {0.31 1.36 0} Forearm Arm {0.31 1.08 0} Hand Forearm {0.31 0.8 0}
        Thigh hips {0.12 0.84 0} Shin Thigh {0.12 0.46 0} Foot Shin {0.12 0.08 0}} {
        dict set bones $side$bone [list [expr {[string is lower $parent] ? $parent : "$side$parent"}] \
            [lreplace $place 0 0 [expr {$x * [lindex $place 0]}]]]
    }
}
proc boneIndex {name} { lsearch [dict keys $::bones] $name }

# An upright rounded shape. Above `bend` it follows `upper`, and below, `lower`.
proc blob {centre radii squareness color upper {lower {}} {bend -9}} {
    global skin
    set rows [expr {$lower eq "" ? 10 : 20}]
    dict lappend skin indices {*}[gridIndices [expr {[llength [dict get $skin POSITION]] / 3}] $rows 16]
    for {set i 0} {$i < ($rows + 1) * 17} {incr i} {
        set t [expr {-cos($::pi * ($i / 17) / $rows)}]
        set width [expr {(1 - abs($t) ** $squareness) ** (1.0 / $squareness)}]
        set angle [expr {$::pi * ($i % 17) / 8}]
        set unit [list [expr {$width * sin($angle)}] $t [expr {$width * cos($angle)}]]
        set point [lmap c $centre r $radii u $unit {expr {$c + $r * $u}}]
        set normal [lmap r $radii u $unit size [list $width [expr {abs($t)}] $width] {
            expr {$u * $size ** ($squareness - 2) / $r}
        }]
        set length [expr {sqrt([tcl::mathop::+ {*}[lmap n $normal {expr {$n * $n}}]])}]
        set share [rounded [expr {max(0, min(1, 0.5 + ([lindex $point 1] - $bend) / 0.16))}]]
        dict lappend skin POSITION {*}[rounded {*}$point]
        dict lappend skin NORMAL {*}[rounded {*}[lmap n $normal {expr {$n / $length}}]]
        dict lappend skin COLOR_0 {*}$color
        dict lappend skin JOINTS_0 [boneIndex $upper] [expr {max(0, [boneIndex $lower])}] 0 0
        dict lappend skin WEIGHTS_0 $share [expr {1 - $share}] 0 0
    }
}

# `angle` is an expression in the phase p, which runs once round over the clip, giving degrees.
proc swing {bone axis seconds angle} {
    for {set key 0} {$key <= 24} {incr key} {
        set half [expr {[apply [list p "expr {$angle}"] [expr {$::pi * $key / 12}]] * $::pi / 360}]
        lappend times [expr {$seconds * $key / 24.0}]
        lappend turns {*}[lreplace [list 0 0 0 [expr {cos($half)}]] [string first $axis xyz] [string first $axis xyz] \
            [expr {sin($half)}]]
    }
    list [boneIndex $bone] rotation $times $turns
}

proc robot {} {
    global skin bones
    set skin {POSITION {}}
    lassign {{0.8 0.82 0.85} {0.9 0.22 0.04} {0.02 0.03 0.05} {0.1 0.8 1}} white orange black cyan
    blob {0 1.12 0} {0.24 0.33 0.17} 3 $orange chest hips 1.02
    blob {0 1.64 0} {0.24 0.19 0.2} 3 $white head
    blob {0 1.65 0.1} {0.19 0.1 0.125} 3 $black head
    foreach side {left right} x {1 -1} {
        blob [list [expr {0.075 * $x}] 1.66 0.21] {0.03 0.04 0.015} 2 $cyan head
        blob [list [expr {0.31 * $x}] 1.12 0] {0.062 0.3 0.062} 5 $white ${side}Arm ${side}Forearm 1.08
        blob [list [expr {0.31 * $x}] 0.77 0] {0.07 0.08 0.075} 2 $black ${side}Hand
        blob [list [expr {0.12 * $x}] 0.48 0] {0.08 0.42 0.08} 5 $white ${side}Thigh ${side}Shin 0.46
        blob [list [expr {0.12 * $x}] 0.06 0.05] {0.095 0.06 0.16} 3 $black ${side}Foot
    }

    set g [Gltf new]
    dict for {name bone} $bones {
        lassign $bone parent place
        set from [expr {$parent eq "" ? {0 0 0} : [lindex [dict get $bones $parent] 1]}]
        set children [lmap {child link} $bones {if {[lindex $link 0] ne $name} continue; boneIndex $child}]
        lappend joints [$g add nodes [format {{"name":"%s","translation":%s%s}} $name \
            [jsonArray [rounded {*}[lmap a $place b $from {expr {$a - $b}}]]] \
            [expr {$children eq "" ? "" : ",\"children\":[jsonArray $children]"}]]]
        lappend inverses 1 0 0 0 0 1 0 0 0 0 1 0 {*}[lmap a $place {expr {-$a}}] 1
    }
    $g add skins [format {{"joints":%s,"inverseBindMatrices":%d}} [jsonArray $joints] [$g numbers MAT4 $inverses]]
    set attributes [lmap {name type component} {
        POSITION VEC3 float NORMAL VEC3 float COLOR_0 VEC3 float JOINTS_0 VEC4 short WEIGHTS_0 VEC4 float
    } {string cat \"$name\": [$g numbers $type [dict get $skin $name] $component]}]
    $g add materials {{"pbrMetallicRoughness":{"metallicFactor":0,"roughnessFactor":0.4}}}
    $g add meshes [format {{"primitives":[{"attributes":{%s},"indices":%d,"material":0}]}} [join $attributes ,] \
        [$g numbers SCALAR [dict get $skin indices] short]]

    set walk [swing chest y 1 {-7 * sin($p)}]
    foreach side {left right} s {1 -1} {
        lappend walk {*}[swing ${side}Thigh x 1 "-6 - $s * 26 * sin(\$p)"] {*}[swing ${side}Arm x 1 "$s * 28 * sin(\$p)"] \
            {*}[swing ${side}Shin x 1 "6 + 42 * max(0, $s * cos(\$p))"] {*}[swing ${side}Forearm x 1 -30]
    }
    $g clip walk $walk
    $g clip wave [concat [swing rightArm z 2 -115] [swing rightForearm z 2 {-45 + 25 * sin(3 * $p)}] \
        [swing head z 2 {6 * sin($p)}]]
    save robot.gltf [$g text [list 0 [$g add nodes {{"name":"body","mesh":0,"skin":0}}]]]
}
robot

# An ESRI ASCII grid: a gullied cone with a breached crater, among low hills.
proc volcano {side spacing} {
    set text "ncols $side\nnrows $side\nxllcorner 0\nyllcorner 0\ncellsize $spacing\n"
    for {set i 0} {$i < $side * $side} {incr i} {
        lassign [lmap at [list [expr {$i % $side}] [expr {$i / $side}]] {expr {2.0 * $at / ($side - 1) - 1}}] x z
        set r [expr {hypot($x, $z)}]
        set a [expr {atan2($x, $z)}]
        set gullies [expr {abs(sin(5 * $a + 1.3 * sin(7 * $r) + sin(3 * $a))) + 0.5 * abs(sin(12 * $a + 2 * sin(9 * $r + $a)))}]
        set cone [expr {1900 * exp(-3.4 * $r) * (1 - 0.55 * $gullies * $r * exp(-$r))}]
        set crater [expr {1150 * exp(-(($r / 0.115) ** 2)) + 210 * exp(0 - (($a - 0.5) / 0.45) ** 2 - (($r - 0.16) / 0.13) ** 2)}]
        set hills [expr {$r * (45 * sin(8 * $x + 2 * sin(5 * $z)) * sin(7 * $z + 1) + 16 * sin(19 * $x + 3 * sin(11 * $z)))}]
        append text [expr {round($cone - $crater + $hills)}] [expr {($i + 1) % $side ? " " : "\n"}]
    }
    save volcano.asc $text
}
volcano 129 60
