# Drive the green tank through the forest; the red one keeps you in its sights.
#   arrows or W A S D  drive      Q E  turn the turret      space  fire      C  next camera      Escape  quit
SetStage -background #a8d0f0 -title "Tanks: arrows drive, Q and E aim, space fires, C changes the camera"
AddPositionalLight -6 7 4 0 -color #fff2dc -intensity 1.15
CreateCube 4000 1 4000 -name ground -at {0 -0.5 0} -color #86a854 -specular black

proc between {low high} { expr {$low + rand() * ($high - $low)} }

# --- The tanks. Colour set on the hull reaches every part that has none of its own.
CreateCube 4.4 1.3 7 -name green -tag tank -color #4c7a34 -center {0 1.45 0}
foreach x {-2.3 2.3} {
    set track [CreateCube 1.2 1.5 6.2 -parent green -at [list $x 0.75 0] -color #34342f]
    foreach z {-3.1 3.1} { CreateCylinder 0.75 0.75 1.2 -parent $track -at [list -0.6 0 $z] -yaw 90 }
    foreach z {-3.1 -1.55 0 1.55 3.1} {
        CreateCylinder 0.5 0.5 1.3 -parent $track -at [list -0.65 0 $z] -yaw 90 -color #77776b
    }
    CreateCube 1.4 0.2 7.4 -parent green -at [list $x 1.65 0]
}
CreateCylinder 1.4 1.9 1.2 -name turret -parent green -at {0 2.1 -0.3} -modelrotation {-90 0 0}
CreateCylinder 0.5 0.55 0.25 -parent green/turret -at {0.4 1.2 -0.3} -pitch -90
CreateCylinder 0.19 0.27 5.2 -name cannon -parent green/turret -at {0 0.6 1}
CreateCylinder 0.3 0.3 0.6 -name muzzle -parent green/cannon -at {0 0 4.7} -color #34342f

CloneObject green -name red -color #b03a2e -at {-26 0 70}
ObjectTrackObject red green level
ObjectTrackObject red/turret green level

# --- The forest: one tree, and clones that share its meshes.
set tree [CreateCylinder 0.35 0.55 3 -tag tree -color #6b4a2f -specular black -modelrotation {-90 0 0}]
set crown [CreateGroup -name crown -parent $tree -color darkgreen]
foreach {y radius height} {2 3.2 5  4.6 2.5 4.4  7 1.7 4} {
    CreateCylinder 0 $radius $height -parent $crown -at [list 0 $y 0] -pitch -90
}
for {set i 0} {$i < 1200} {incr i} {
    set copy [CloneObject $tree -yaw [between 0 360] -scale [between 0.7 1.5]]
    MoveObjectForward $copy [expr {sqrt([between 1200 160000])}]
    SetObject $copy/crown -color [list [between 0.1 0.26] [between 0.36 0.5] [between 0.16 0.24]]
    # A ride through the trees, for the red tank to come down.
    lassign [GetObjectPosition $copy] x y z
    if {$z > 0 && $z < 110 && abs($x + 0.3 * $z) < 17} { DeleteObject $copy }
}
DeleteObject $tree

# --- The spaceship turns about, then accelerates away.
CreateSphere 1 -name ship -at {4 15 34} -yaw 200 -modelscale {1.3 1 5} -color #dde2e8 -specular white
CreateSphere 1 -parent ship -at {0 0.6 1.6} -modelscale {0.7 0.7 1.6} -color #1d4f86 -shininess 120
CreatePyramid 1 1 -parent ship -at {0 0 -3.4} -pitch 90 -scale {11 6.5 0.4} -color #e2742c
CreatePyramid 1 1 -parent ship -at {0 0.4 -3.2} -pitch -25 -scale {0.25 2.8 2} -color #e2742c
CreateCylinder 0.5 0 2.5 -name flame -parent ship -at {0 0 -7} -color gold -unlit 1 -visible 0
Spawn {
    Wait 1
    for {set turned 0} {$turned < 180} {incr turned} { TurnObject ship 1; Wait 0 }
    TurnOnObject ship/flame 1
    PitchObject ship -8
    for {set speed 0} {$speed < 6} {set speed [expr {$speed + 0.01}]} { MoveObjectForward ship $speed; Wait 0 }
    DeleteObject ship
}

# --- The camera.
set cameraModes {follow align watch}
proc useCameraMode {mode} {
    CameraReleaseObject
    SetObject camera -parent green -at [dict get {follow {9 9 -15} align {0 7 -15} watch {16 12 16}} $mode]
    SetPart world camera -keepworld 1
    lassign [GetObjectPosition green] x y z
    CameraPointAt $x [expr {$y + 4.5}] $z
    CameraTrackObject green $mode
}
SetObject camera -near 0.5 -far 3000
useCameraMode follow
on keydown -key c {
    set cameraModes [list {*}[lrange $cameraModes 1 end] [lindex $cameraModes 0]]
    useCameraMode [lindex $cameraModes 0]
}

# --- Driving and firing.
proc held {keys} { tcl::mathfunc::max {*}[lmap key $keys {KeyPressed $key}] }
proc axis {minus plus} { expr {[held $plus] - [held $minus]} }

on enterframe {dt} {
    TurnObject green [expr {70 * $dt * [axis {d right} {a left}]}]
    TurnObject green/turret [expr {90 * $dt * [axis e q]}]
    MoveObjectForward green [expr {16 * $dt * [axis {s down} {w up}]}]

    set gap [DistanceBtwObjects red green]
    if {$gap > 60} { MoveObjectToward red [expr {12 * $dt}] }
    if {$gap < 30} { MoveObjectToward red [expr {-12 * $dt}] }
}

proc explode {place} {
    set fire [CreateSphere 1 -at $place -color orange -unlit 1]
    AddPositionalLight 0 0 0 1 -parent $fire -color orange -intensity 4 -range 25
    for {set opacity 1} {$opacity > 0} {set opacity [expr {$opacity - 0.05}]} {
        SetObject $fire -opacity $opacity -scale [expr {5 - 4 * $opacity}]
        Wait 0
    }
    DeleteObject $fire
}

on keydown -key space {
    set shell [CreateSphere 0.35 -tag shell -at [GetObjectPosition green/muzzle] -color gold -unlit 1]
    SetObjectDirection $shell {*}[lindex [GetObjectDirections green/cannon] 0]
    for {set flown 0} {$flown < 200 && ![CheckCollision $shell red]} {incr flown} {
        MoveObjectForward $shell 1.2
        Wait 0
    }
    set place [GetObjectPosition $shell]
    DeleteObject $shell
    explode $place
}

on keydown -key escape StopMovie
