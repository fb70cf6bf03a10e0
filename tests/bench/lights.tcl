# N lamps of that range over a floor of posts, seen from a turning camera. With shadows, the lamps are still or moving.
#   troupe run lights.tcl --headless --draw --quality high --size 640x360 -- N RANGE ?still|moving?
source [file join [file dirname [info script]] common.tcl]
lassign $argv count range shadows
ClearWorld
grid 100 3
CreateCube 60 1 60 -at {0 -1 0} -color white
CreateGroup -name lamps
for {set i 0} {$i < $count} {incr i} {
    set lamp [AddPositionalLight 0 0.8 0 1 -parent lamps -yaw [expr {137.5 * $i}] -range $range -shadow [expr {$shadows ne ""}]]
    MoveObjectForward $lamp [expr {15 * sqrt(($i + 0.5) / $count)}]
}
SetCameraMode walk
SetCameraPosition 0 22 0
PitchCamera -80
on enterframe {
    lap
    RotateCamera 1
    if {$shadows eq "moving"} { TurnObject lamps 1 }
}
