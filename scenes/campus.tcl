# A college to walk through. Click a door to open it; the stairs in the hall lead to the gallery and the upper rooms.
#   troupe run campus      troupe host campus
SetWorld -spawn {0 0 24}
SetStage -background #a9d3f5 -title "The campus" -fill 1.15
AddPositionalLight -7 5 4.5 0 -color #ffecc8 -intensity 1.25
SetCameraPosition -10 4 25
CameraPointAt -1 3.6 3

set stone #e9dfc9
set oak #b98a5a
set slate #56627a

# A box and a drum that stand on their origins.
proc block {w h d args} { CreateCube $w $h $d -center [list 0 [expr {$h / 2.0}] 0] -specular black {*}$args }
proc drum {radius h args} { CreateCylinder $radius $radius $h -modelrotation {-90 0 0} -specular black {*}$args }

# --- The grounds, and the terrace with its steps and ramp.
block 600 1 600 -at {0 -1 0} -texture grass.png -tile 60 -color #f4ffe8 -solid 1
block 5 0.02 40 -at {0 0 32} -color #cbb998
block 30 0.01 3 -at {0 0 17.5} -color #cbb998
CreateGroup -name terrace -color #c9bca3 -specular black
block 36 0.59 18 -parent terrace -at {0 0 1} -solid 1
CreateStairs 8 0.59 1.6 -parent terrace -name steps -at {0 0 11.6} -yaw 180
CreateRamp 2.2 0.59 6 -parent terrace -name ramp -at {-10 0 16} -yaw 180
foreach {x z size} {-23 9 1.1  -25 -3 1.4  22 10 1.2  25 -2 1.5  -14 -15 1.7  13 -16 1.8  12 24 0.9  -34 -14 1.5} {
    set tree [drum 0.25 3 -at [list $x 0 $z] -scale $size -color #6f5138 -solid 1]
    foreach {at radius color} {{0 4.2 0} 2 #4f8a44  {1.2 3.3 0.6} 1.3 #5d9a4c  {-1.1 3.4 0.7} 1.4 #467e3e} {
        CreateSphere $radius -parent $tree -at $at -color $color
    }
}
foreach {x width} {-15 6  -6.5 3.6  11.3 13} { block $width 0.9 0.9 -at [list $x 0 10.6] -color #4c7f42 -solid 1 }

# --- The rooms: a tall hall between two wings of two floors.
CreateGroup -name college -at {0 0.6 0} -specular black
CreateRoom 12 7.8 12 -name hall -parent college -color $stone
foreach {name x y} {library -11 0  seminar 11 0  studio -11 3.6  lounge 11 3.6} {
    CreateRoom 10 3.6 10 -name $name -parent college -at [list $x $y -1] -color #d9a07e
    SetObject $name/floor -color $oak
    SetObject $name/ceiling -color ivory
    AddPositionalLight 0 2.4 0 1 -parent $name -color #ffe9c4 -intensity 0.7 -range 9
    foreach along {-3 0 3} {
        foreach at [list [list $along 0.9 4.92] [list $along 0.9 -4.92]] {
            CreateWindow 1.6 1.9 -parent $name -at $at -color white
        }
        CreateWindow 1.6 1.9 -parent $name -at [list [expr {$x < 0 ? -4.92 : 4.92}] 0.9 $along] -yaw 90 -color white
    }
    set door [CreateDoor 1.3 2.3 -name ${name}Door -parent college -at [list [expr {$x < 0 ? -6 : 6}] $y -4.2] \
        -yaw [expr {$x < 0 ? 90 : -90}]]
    CreateText [string totitle $name] -parent $door -at {0 2.6 0.2} -size 0.3 -billboard 0 -color #4a3524 -outline 0
}
SetObject hall/floor -color #c8b79b
CreateDoor 1.7 2.7 -name entrance -parent hall -at {0 0 5.92} -color #2f6470
foreach x {-3.2 3.2} { CreateWindow 1.7 2.2 -parent hall -at [list $x 0.7 5.92] -color white }
foreach x {-3.2 0 3.2} {
    foreach z {-5.92 5.92} { CreateWindow 1.7 2.3 -parent hall -at [list $x 4.3 $z] -color white }
}
on mouseup -object @door {object} { SwingDoor $object }

# --- The portico and the roofs.
foreach x {-5 -1.7 1.7 5} {
    drum 0.34 7 -parent hall -at [list $x 0 8.4] -color ivory
    foreach y {-0.01 6.8} { block 0.95 0.25 0.95 -parent hall -at [list $x $y 8.4] -color ivory }
}
block 12.2 0.7 3 -parent hall -at {0 7.02 7.5} -color ivory
CreateText "TROUPE COLLEGE" -parent hall -at {0 7.36 9.02} -size 0.5 -font "serif bold" -billboard 0 -color #6b5a3e -outline 0
block 12.8 0.2 15.8 -parent hall -at {0 7.72 1.5} -color ivory
CreateMesh {-6.2 0 9  6.2 0 9  0 2.3 9  -6.2 0 -6  6.2 0 -6  0 2.3 -6} {0 1 2  4 3 5} -parent hall -at {0 7.92 0}
foreach side {-1 1} {
    block 7.1 0.2 16 -parent hall -at [list [expr {$side * 3.25}] 9 1.5] -roll [expr {$side * -20.4}] -color $slate
    set x [expr {$side * 11.15}]
    block 10.3 0.25 10.6 -parent college -at [list $x 7.13 -1] -color ivory
    block 10 0.2 0.12 -parent college -at [list [expr {$side * 11}] 3.45 4.06] -color ivory
    CreatePyramid 1 1 -parent college -at [list $x 7.38 -1] -scale {10.3 2 10.6} -color $slate
}
drum 0.55 0.06 -parent hall -at {0 8.85 9} -pitch 90 -color gold -metal 1 -roughness 0.35 -specular white

# --- The hall: stairs, a gallery, and a lamp.
CreateStairs 2 3.6 6 -name stairs -parent hall -at {4.85 0 3.5} -yaw 180 -color $oak
block 11.7 0.25 3.35 -name gallery -parent hall -at {0 3.35 -4.175} -color $oak
block 9.7 0.07 0.1 -parent hall -at {-1 4.55 -2.56} -color #5d4030
for {set x -5.7} {$x < 3.9} {set x [expr {$x + 0.38}]} {
    block 0.05 0.95 0.05 -parent hall -at [list $x 3.6 -2.56] -color ivory
}
block 0.08 0.07 7 -parent hall -at {3.9 2.8 0.5} -pitch 31 -color #5d4030
for {set step 0} {$step < 20} {incr step} {
    block 0.05 0.92 0.05 -parent hall -at [list 3.9 [expr {0.18 * ($step + 1)}] [expr {3.35 - 0.3 * $step}]] -color ivory
}
block 2.6 0.01 8 -parent hall -at {0 0 1.6} -color #9c3d38
drum 0.02 2 -parent hall -at {0 5.7 1} -color #5d4030
CreateSphere 0.4 -parent hall -at {0 5.4 1} -color #fff3d0 -glow 3 -shadow 0
AddPositionalLight 0 4.6 1 1 -parent hall -color #ffe9c4 -intensity 1 -range 14 -shadow 1 -softness 0.4
AddPositionalLight 0 2.2 -3 1 -parent hall -color #ffe9c4 -intensity 0.6 -range 8

# --- Furniture.
proc desk {room x z} {
    set desk [block 1.8 0.06 0.9 -parent $room -at [list $x 0.72 $z] -color #7a5236]
    foreach side {-0.8 0.8} { block 0.06 0.72 0.8 -parent $desk -at [list $side -0.72 0] }
    drum 0.22 0.45 -parent $desk -at {0 -0.72 0.9} -color #2f6470
}
foreach z {-1.5 1.5} {
    set shelves [block 5 2.1 0.4 -parent library -at [list -0.5 0 $z] -color #5d4030]
    for {set book 0} {$book < 96} {incr book} {
        block 0.17 [expr {0.28 + rand() * 0.12}] 0.5 -parent $shelves \
            -at [list [expr {$book % 24 * 0.2 - 2.3}] [expr {$book / 24 * 0.5 + 0.1}] 0] \
            -color [lindex {#9c3d38 #2f6470 #d9b25a #4c7f42 #e9dfc9} [expr {int(rand() * 5)}]]
    }
}
foreach x {-2.5 0 2.5} { foreach z {-0.5 2.2} { desk seminar $x $z } }
foreach {x look} {-2.5 {-color tomato}  0 {-color gold -metal 1}  2.5 {-color paleturquoise -glass 1}} {
    set plinth [block 0.6 1 0.6 -parent studio -at [list $x 0 1.5] -color ivory]
    CreateSphere 0.4 -parent $plinth -at {0 1.4 0} -specular white -roughness 0.15 {*}$look
}
drum 2.6 0.01 -parent lounge -at {0 0 1} -color #2f6470
drum 0.7 0.4 -parent lounge -at {0 0 1} -color #7a5236
foreach {x yaw} {-1.8 90  1.8 -90} {
    set sofa [block 2.2 0.45 0.9 -parent lounge -at [list $x 0 1] -yaw $yaw -color #9c3d38]
    block 2.2 0.45 0.25 -parent $sofa -at {0 0.45 -0.325}
}

on userjoin {user} { Tell $user "Welcome to the college. Click a door to open it." }
