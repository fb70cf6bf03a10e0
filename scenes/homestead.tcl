# An endless world to build in, from a cabin by a lake. Click a tree to fell it; B opens the tools that build and dig.
#   troupe host homestead      troupe run homestead -- 21      (which starts at that hour)
SetStage -title "The homestead"
CreateTerrain -seed 7 -at {0 0 34}
CreateForest -name forest -seed 2 -density 300 -birch 0.3 -shoreline 0.3
CreateWater -waves 0.03
CreateSky -hour [expr {$argv eq "" ? 15.5 : [lindex $argv 0]}] -daylength 2400 -clouds 0.35 -wind {1.5 0 0.5}
Persist felled 0

# --- The clearing is scenery, made again at each start. What visitors do to the land is stored, and lies over it.
set level [FlattenGround 0 0 26]
ClearTrees 1 5 15
ClearTrees -22 18 20
ClearTrees 4 -22 17
CreateGroup -name yard -at [list 0 $level 0] -specular black
SetWorld -spawn [list -1 $level 6] -build everyone -dig everyone -sight 300
SetCameraPosition -5.5 [expr {$level + 3}] 15
CameraPointAt 0.5 [expr {$level + 3.8}] 0

# A log lies along its own Z, with its middle at its origin, and shows its cut ends.
proc log {parent radius length args} {
    set shade [expr {0.85 + 0.3 * rand()}]
    set log [CreateGroup -parent $parent {*}$args]
    CreateCylinder $radius $radius $length -parent $log -at [list 0 0 [expr {-$length / 2.0}]] \
        -color [lmap part {0.42 0.31 0.22} {expr {$part * $shade}}]
    CreateCylinder [expr {0.85 * $radius}] [expr {0.85 * $radius}] [expr {$length + 0.02}] -parent $log \
        -at [list 0 0 [expr {-$length / 2.0 - 0.01}]] -color #d2ae78
}

# --- The cabin is a room, clad in logs. `gaps` are the stretches of a wall that its openings leave bare.
set cabin [CreateGroup -name cabin -parent yard -at {7 0 -3} -yaw -50]
set room [CreateRoom 5.8 2.6 4.8 -parent $cabin -at {0 0.1 0} -color #8a6640]
CreateDoor 1 2 -parent $room -at {-1.2 0 2.4} -color #8c3324
CreateWindow 1.4 0.9 -parent $room -at {1.2 1 2.4} -color ivory
proc course {y yaw out from to} {
    set angle [expr {$yaw * acos(0) / 90}]
    set along [expr {($from + $to) / 2.0}]
    log cabin 0.16 [expr {$to - $from}] -yaw [expr {$yaw + 90}] -at [list \
        [expr {$along * cos($angle) + $out * sin($angle)}] $y [expr {$out * cos($angle) - $along * sin($angle)}]]
}
for {set y 0.15} {$y < 2.7} {set y [expr {$y + 0.28}]} {
    set front [expr {$y > 2.2 ? {-3.4 3.4} : $y > 1 && $y < 2.1 ? {-3.4 -1.75 -0.65 0.45 1.95 3.4} : {-3.4 -1.75 -0.65 3.4}}]
    foreach {from to} $front { course $y 0 2.5 $from $to }
    course $y 180 2.5 -3.4 3.4
    foreach yaw {90 -90} { course [expr {$y + 0.14}] $yaw 3 -2.9 2.9 }
}
for {set half 2.5} {$half > 0.3} {set half [expr {$half - 0.42}]} {
    foreach yaw {0 180} { course $y $yaw 2.5 [expr {-1.2 * $half + 0.1}] [expr {1.2 * $half - 0.1}] }
    set y [expr {$y + 0.28}]
}
foreach {x roll} {-1.85 29 1.85 -29} {
    CreateCube 4.3 0.16 6.6 -parent $cabin -at [list $x 3.75 0.2] -roll $roll -color #4f4a42 -solid 1
}
CreateCube 0.7 2.2 0.7 -parent $cabin -at {1.5 4.3 -1} -color #8b8780
EmitParticles smoke -parent $cabin -at {1.5 5.4 -1} -scale 0.5 -amount 0.5 -since -10
AddPositionalLight 0 2 0 1 -parent $cabin -color #ffc070 -range 4.5 -intensity 2 -shadow 1
on mouseup -object @door {object} { SwingDoor $object }
foreach {y places} {0.15 {0 0.3 0.6 0.9 1.2} 0.41 {0.15 0.45 0.75 1.05} 0.67 {0.3 0.6 0.9}} {
    foreach z $places { log $cabin 0.15 0.8 -at [list -3.8 $y $z] -yaw 90 }
}

# --- The campfire.
set fire [CreateGroup -parent yard -at {-1.5 0 2}]
for {set yaw 0} {$yaw < 360} {incr yaw 36} {
    CreateSphere [expr {0.15 + 0.06 * rand()}] -parent $fire -center {0 0.04 0.7} -yaw $yaw -color #7d7a74
}
foreach yaw {0 60 120} { log $fire 0.06 0.9 -at {0 0.1 0} -yaw $yaw -pitch 8 }
foreach {at yaw} {{-2.3 0.22 0} 10 {0.9 0.22 -2.2} 70} { log $fire 0.24 2.2 -at $at -yaw $yaw -solid 1 }
EmitParticles fire -parent $fire -at {0 0.1 0} -scale 0.7 -since -5
AddPositionalLight 0 0.9 0 1 -parent $fire -color #ff9a48 -range 16 -intensity 2.4 -shadow 1 -softness 0.3

# --- A tree that is clicked stays felled, for everyone. Its trunk topples, away from whoever cut it.
on mouseup -object forest {user point} {
    lassign $point x - z
    lassign [GetObjectPosition [UserAvatar $user]] fromX - fromZ
    if {hypot($x - $fromX, $z - $fromZ) > 40} { Tell $user "Go nearer to fell that tree."; return }
    set tree [lindex [FindTreesNear $x $z 5] 0]
    if {$tree eq ""} return
    lassign [dict get $tree position] x - z
    set owner [GetPlotOwner $x $z]
    if {$owner ni [list 0 $user]} { Tell $user "That tree stands on land claimed by [UserName $owner]."; return }
    FellTree $x $z
    set trunk [CreateCylinder 0.03 [dict get $tree radius] [dict get $tree height] -at [dict get $tree position] \
        -yaw [expr {atan2($x - $fromX, $z - $fromZ) * 57.3}] -pitch -90 -lifetime 8 -specular black \
        -color [dict get {birch #d8d4c8 spruce #54402e} [dict get $tree kind]]]
    SetObject $trunk -pitch -3 -over 2.2 -ease cubic-in
    Tell $user "Timber! That is tree number [incr felled]."
}

on userjoin {user} { Tell $user "Click a tree to fell it, or press B to build and dig." }
