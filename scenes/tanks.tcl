# A tank battle in a forest, against the computer's red tank and, with `troupe host tanks`, against each other.
#   arrows or W A S D  drive      Q E  turn the turret      space  fire      C  next camera      Escape  quit, when alone
# A phone has a stick and buttons for these, and a gamepad works too. Until you touch any, your gunner fights without you.
SetStage -background #5f97dc -title Tanks
AddPositionalLight 7 5.5 0.5 0 -color #ffeccb -intensity 1.35
CreateCube 1900 1 1900 -name ground -at {0 -0.5 0} -texture grass.png -tile 80 -specular black
SetObject camera -near 0.5 -far 6000 -at {10 22 -38}
CameraPointAt 0 0 10

proc between {low high} { expr {$low + rand() * ($high - $low)} }

# --- The mountains and the sky are a backdrop, which costs far less than CreateTerrain and CreateSky without a GPU.
# `rings` holds radii, from the inside out, and `place` gives the height and the colour at each step round one.
proc backdrop {steps rings place args} {
    foreach radius $rings {
        for {set step 0} {$step <= $steps} {incr step} {
            set angle [expr {$step * 2 * acos(-1) / $steps}]
            lassign [apply [list {radius angle} $place] $radius $angle] height color
            set at [llength [lappend points [list [expr {$radius * sin($angle)}] $height [expr {$radius * cos($angle)}]]]]
            lappend colors $color
            lappend uv [expr {3.0 * $step / $steps}] [expr {$height > 0 ? 0.002 : 0.998}]
            if {$step && $at > $steps + 1} { lappend faces [lmap back [list [expr {$steps + 3}] 2 1 [expr {$steps + 2}]] {expr {$at - $back}}] }
        }
    }
    CreateMesh $points $faces -colors $colors -uv $uv -smooth 1 -specular black -shadow 0 {*}$args
}
backdrop 36 {3000 3001} {list [expr {$radius > 3000 ? 2000 : 0}] white} -name sky -texture clouds.png -unlit 1
backdrop 180 {900 1050 1200 1400 1600 1800 2000 2150 2300 2450} {
    set ridges 0
    foreach waves {2 5 11 23 41} {
        set ridges [expr {$ridges + (1 - abs(sin($waves * ($angle + $radius / 2100.0) + $waves ** 2))) / $waves ** 0.75}]
    }
    set height [expr {($radius - 900) * (0.03 + 0.17 * $ridges)}]
    set haze [expr {($radius - 900) / 1550.0}]
    list $height [expr {$height > 250 ? "snow" : [lmap near {0.3 0.42 0.34} far {0.5 0.58 0.7} {expr {$near + ($far - $near) * $haze}}]}]
} -name mountains

# --- The tank that all the others are cloned from. Colour set on the hull reaches every part that has none.
CreateCube 4.4 1.3 7 -name pattern -visible 0 -center {0 1.45 0} -metal 0.2 -roughness 0.45
foreach x {-2.3 2.3} {
    set track [CreateCube 1.2 1.5 6.2 -parent pattern -at [list $x 0.75 0] -color #34342f -roughness 0.7]
    foreach z {-3.1 3.1} { CreateCylinder 0.75 0.75 1.2 -parent $track -at [list -0.6 0 $z] -yaw 90 }
    foreach z {-3.1 -1.55 0 1.55 3.1} {
        CreateCylinder 0.5 0.5 1.3 -parent $track -at [list -0.65 0 $z] -yaw 90 -color #8c8a80 -metal 0.8
    }
    CreateCube 1.4 0.2 7.4 -parent pattern -at [list $x 1.65 0]
}
CreateCylinder 1.4 1.9 1.2 -name turret -parent pattern -at {0 2.1 -0.3} -modelrotation {-90 0 0}
CreateCylinder 0.5 0.55 0.25 -parent pattern/turret -at {0.4 1.2 -0.3} -pitch -90
CreateCylinder 0.19 0.27 5.2 -name cannon -parent pattern/turret -at {0 0.6 1}
CreateCylinder 0.3 0.3 0.6 -name muzzle -parent pattern/cannon -at {0 0 4.7} -color #5a5a55 -metal 1
CreateCube 2.6 0.2 1.5 -parent pattern -at {0 2.15 -2.6} -color #34342f
CreateCylinder 0.01 0.03 2.6 -parent pattern/turret -at {-0.8 1.1 -0.8} -pitch -100 -color #34342f
foreach x {-1.6 1.6} { CreateSphere 0.2 -parent pattern -at [list $x 1.75 3.5] -color #ffe9b8 -glow 3 }
CreateGroup -name nametag -parent pattern -at {0 4.5 0}

# --- The forest: one tree, and clones that share its meshes.
set tree [CreateCylinder 0.35 0.55 3 -tag tree -color #57422f -specular black -modelrotation {-90 0 0}]
set crown [CreateGroup -name crown -parent $tree -color darkgreen]
# A tier of boughs is a cone whose rim goes in and out.
set points {{0 1 0}}
set faces {}
for {set i 1} {$i <= 22} {incr i} {
    set reach [expr {$i % 2 ? 1 + 0.12 * sin($i * $i) : 0.68}]
    lappend points [list [expr {$reach * sin($i * 0.2856)}] [expr {1 - $reach}] [expr {$reach * cos($i * 0.2856)}]]
    lappend faces [list 0 $i [expr {$i % 22 + 1}]]
}
set tier [CreateMesh $points $faces -smooth 1]
foreach {y radius height} {1.6 3.3 4.6  3.8 2.6 4.2  6 1.9 3.8  8.2 1.1 3.4} {
    CloneObject $tier -parent $crown -at [list 0 $y 0] -yaw [expr {40 * $y}] -scale [list $radius $height $radius]
}
DeleteObject $tier
for {set i 0} {$i < 1200} {incr i} {
    set copy [CloneObject $tree -yaw [between 0 360] -scale [between 0.7 1.5]]
    MoveObjectForward $copy [expr {sqrt([between 2000 160000])}]
    set haze [expr {[DistanceBtwObjects $copy $tree] / 2600}]
    SetObject $copy/crown -color [list [between 0.14 0.27] [between 0.32 0.42] [expr {[between 0.12 0.18] + $haze}]]
    # A ride through the trees, for the red tank to come down.
    lassign [GetObjectPosition $copy] x y z
    if {$z > 0 && $z < 110 && abs($x + 0.3 * $z) < 17} { DeleteObject $copy }
}
DeleteObject $tree

# --- The spaceship turns about, then accelerates away.
CreateSphere 1 -name ship -at {-36 14 10} -yaw 200 -modelscale {1.3 1 5} -color #dde2e8 -metal 1 -roughness 0.3
CreateSphere 1 -parent ship -at {0 0.6 1.6} -modelscale {0.7 0.7 1.6} -color #1d4f86 -metal 0 -roughness 0.1
CreatePyramid 1 1 -parent ship -at {0 0 -3.4} -pitch 90 -scale {11 6.5 0.4} -color #e2742c
CreatePyramid 1 1 -parent ship -at {0 0.4 -3.2} -pitch -25 -scale {0.25 2.8 2} -color #e2742c
CreateCylinder 0.5 0 2.5 -name flame -parent ship -at {0 0 -7} -color orange -glow 6 -visible 0
Spawn {
    Wait 1
    for {set turned 0} {$turned < 180} {incr turned} { TurnObject ship 1; Wait 0 }
    TurnOnObject ship/flame 1
    EmitParticles smoke -parent ship -at {0 0 -7} -color white -scale 1.5 -amount 8
    PitchObject ship -8
    for {set speed 0} {$speed < 6} {set speed [expr {$speed + 0.01}]} { MoveObjectForward ship $speed; Wait 0 }
    DeleteObject ship
}

# --- The sides. Each has a colour, a place to start from and a way to face, and its tank goes by its name.
set sides {
    red    {#b03a2e {-26 0 70} 160}
    green  {#4c7a34 {0 0 0} 0}
    blue   {#3566a8 {-20 0 24} 140}
    yellow {#c9a227 {24 0 18} 235}
    violet {#7d4fa0 {-26 0 -12} 65}
    white  {#d8d8d0 {22 0 -20} 310}
    black  {#30343a {-4 0 -30} 10}
}
set drivers {}      ;# side -> user
set automatic {}    ;# side -> when its gun next fires by itself
set score {}        ;# side -> tanks knocked out
set armour {}       ;# side -> hits that it can still take
Persist best {}     ;# user -> their highest score

proc deploy {side} {
    lassign [dict get $::sides $side] color home yaw
    SetObject $side -color $color -at $home -yaw $yaw -visible 1
    dict set ::armour $side 3
}

proc enlist {side} {
    CloneObject pattern -name $side -tag tank
    deploy $side
    dict set ::automatic $side [expr {[GetTime] + [between 1 2]}]
    dict set ::score $side 0
    set ::reloadedAt($side) 0
}
enlist red

proc sideOf {user} { lindex [dict keys [dict filter $::drivers value $user]] 0 }

# Gives the free tanks to those who have none. The rest watch until somebody leaves.
proc seatUsers {} {
    foreach user [GetUsers] {
        set free [lmap side [dict keys $::sides] { if {[ObjectExists $side]} continue; set side }]
        if {[sideOf $user] ne "" || $free eq {}} continue
        set side [lindex $free 0]
        enlist $side
        dict set ::drivers $side $user
        CreateText "" -name status -parent $side -user $user -anchor topleft -color white
        ObjectTrackObject $side/turret red level
        useCameraMode $user follow
    }
}

on userjoin seatUsers
on userleave {user} {
    set side [sideOf $user]
    if {$side eq ""} return
    DeleteObject $side
    foreach table {drivers automatic score armour} { dict unset ::$table $side }
    unset ::cameraMode($user)
    seatUsers
}

# --- The scores. Handlers only change the variables.
proc showStatus {} {
    dict for {side user} $::drivers {
        set hearts [string repeat ♥ [dict get $::armour $side]]
        SetObject $side/status -text "Score [dict get $::score $side]   $hearts"
        SetObject $side/nametag -label [expr {[dict size $::drivers] > 1 ? [UserName $user] : ""}]
    }
}
foreach table {drivers score armour} { Watch $table showStatus }

CreateText "" -name board -anchor topright -size 0.36
Watch best {
    set leaders [lrange [lsort -stride 2 -index 1 -integer -decreasing $best] 0 9]
    SetObject board -text [join [lmap {user points} $leaders { string cat [UserName $user] "  " $points }] \n]
}

# --- Each driver's camera.
proc useCameraMode {user mode} {
    set side [sideOf $user]
    set ::cameraMode($user) $mode
    set perch [CreateGroup -parent $side -at [dict get {follow {12 9 -14} align {0 7 -15} watch {16 12 16}} $mode]]
    lassign [GetObjectPosition $side] x y z
    CameraReleaseObject -user $user
    SetCameraPosition {*}[GetObjectPosition $perch] -user $user
    CameraPointAt $x [expr {$y + 4.5}] $z -user $user
    CameraTrackObject $side $mode -user $user
    DeleteObject $perch
}

# --- Driving. Keys with the same text share a line of the help and a button, and the stick's keys give it its caption.
foreach {text keys} {
    Drive {w a s d up left down right}   "Aim left" {q pad-lb}   "Aim right" {e pad-rb}
    Camera {c pad-y}   Fire {space pad-a pad-rt}
} {
    foreach key $keys { DescribeKey $key $text }
}

proc held {user keys} { tcl::mathfunc::max {*}[lmap key $keys {KeyPressed $key -user $user}] }

proc takeOver {side} {
    if {![dict exists $::automatic $side]} return
    dict unset ::automatic $side
    dict set ::score $side 0
    ObjectReleaseObject $side/turret
}

# Puts a tank that has come too near a trunk or another tank back out, so that it slides around them.
# It also keeps it short of the mountains.
proc keepClear {side} {
    SetObject $side -at [lmap part [GetObjectPosition $side] {expr {max(-620, min(620, $part))}}]
    foreach {tag room} {tree 4.5 tank 8} {
        foreach other [FindObjectsNear $side $room -tag $tag] {
            if {[DistanceBtwObjects $side $other] >= $room} continue
            lassign [GetObjectPosition $side] x y z
            lassign [GetObjectPosition $other] otherX - otherZ
            set away [expr {atan2($x - $otherX, $z - $otherZ)}]
            SetObjectPosition $side [expr {$otherX + $room * sin($away)}] $y [expr {$otherZ + $room * cos($away)}]
        }
    }
}

on enterframe {dt} {
    dict for {side user} $drivers {
        if {![dict get $armour $side]} continue
        lassign [GetStick -user $user] right ahead
        if {$right || $ahead} { takeOver $side }
        TurnObject $side [expr {-70 * $dt * $right}]
        TurnObject $side/turret [expr {90 * $dt * ([held $user {q pad-lb}] - [held $user {e pad-rb}])}]
        MoveObjectForward $side [expr {16 * $dt * $ahead}]
        keepClear $side
    }
}

on keydown {key user} {
    # User 1 plays alone. On a host, StopMovie would restart the battle for everyone.
    if {$key eq "escape" && $user == 1} StopMovie
    set side [sideOf $user]
    if {$side eq ""} return
    takeOver $side
    switch $key {
        c - pad-y { useCameraMode $user [dict get {follow align  align watch  watch follow} $::cameraMode($user)] }
        space - pad-a - pad-rt { fire $side }
    }
}

# --- The computer keeps its distance from the nearest driver. Gunners left to themselves aim back at it.
on enterframe {dt} {
    set gaps [lmap side [dict keys $drivers] { list $side [DistanceBtwObjects red $side] }]
    if {$gaps eq {} || ![dict get $armour red]} { return [ObjectReleaseObject red] }
    lassign [lindex [lsort -index 1 -real $gaps] 0] nearest gap
    ObjectTrackObject red $nearest level
    if {$gap > 60} { MoveObjectToward red [expr {12 * $dt}] }
    if {$gap < 30} { MoveObjectToward red [expr {-12 * $dt}] }
    keepClear red
}
on enterframe {time} {
    dict for {side due} $automatic {
        if {$time < $due || $drivers eq {}} continue
        dict set automatic $side [expr {$time + ($side eq "red" ? [between 3 4.5] : [between 2 3])}]
        Spawn { fire $side }
    }
}

# --- Firing, hits and wrecks.
proc fire {side} {
    if {![dict get $::armour $side] || [GetTime] < $::reloadedAt($side)} return
    set ::reloadedAt($side) [expr {[GetTime] + 0.6}]
    set muzzle [GetObjectPosition $side/muzzle]
    lassign [lindex [GetObjectDirections $side/cannon] 0] x - z
    CreateSphere 0.35 -tag shell -data $side -at $muzzle -color gold -glow 6 -trail 0.15 -lifetime 2.5 \
        -velocity [list [expr {70 * $x}] -1 [expr {70 * $z}]]
    EmitParticles explosion -at $muzzle -scale 0.35
    PlaySound shot.ogg -at $muzzle -range 150
}

proc explode {place size} {
    EmitParticles explosion -at $place -scale $size
    AddPositionalLight {*}$place 1 -color orange -intensity 4 -range 25 -lifetime 0.2
    PlaySound blast.ogg -at $place -range 200 -volume [expr {$size / 2.5}]
}

proc credit {side} {
    if {![dict exists $::drivers $side]} return
    dict incr ::score $side
    set user [dict get $::drivers $side]
    set points [dict get $::score $side]
    if {[dict exists $::automatic $side] || ([dict exists $::best $user] && [dict get $::best $user] >= $points)} return
    dict set ::best $user $points
}

on collide -object @shell -with @tree {object point} {
    DeleteObject $object
    explode $point 0.7
}

on collide -object @shell -with @tank {object other point} {
    set shooter [GetObject $object -data]
    set side [GetObject $other -name]
    if {$side eq $shooter || ![dict get $armour $side]} return
    DeleteObject $object
    dict incr armour $side -1
    switch [dict get $armour $side] {
        2 { explode $point 1 }
        1 {
            EmitParticles smoke -name smoke -parent $side -at {0 2 -3} -scale 1.6 -amount 2 -color #33302e
            explode $point 1
        }
        0 {
            credit $shooter
            SetObject $side -color #24211f
            EmitParticles fire -parent $side -at {0 2.5 0} -scale 3 -lifetime 4
            explode $point 2.5
            Wait 4
            # By its handle: the driver may have left, and another tank may have the name by now.
            if {![ObjectExists $other]} return
            DeleteObject $side/smoke
            deploy $side
        }
    }
}
