# N cubes, each moved by a timed motion of its own.
#   troupe run tween.tcl --headless ?--draw? --quality low --size 640x360 -- N
source [file join [file dirname [info script]] common.tcl]
foreach cube [grid [lindex $argv 0] 2] {
    lassign [GetObjectPosition $cube] x y z
    AnimateObject $cube -at [list $x $y [expr {$z - 300}]] -over 600 -ease linear -wait 0
}
SetObject camera -near 0.5 -far 1000
SetCameraPosition 0 150 150
CameraPointAt 0 0 0
on enterframe lap
