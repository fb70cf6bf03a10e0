# The tank scene with the green tank circling, and culling on or off.
#   troupe run culling.tcl --headless --draw --size 640x360 -- 0|1
set here [file dirname [info script]]
source [file join $here common.tcl]
ClearWorld
source [file join $here .. .. scenes tanks.tcl]
set buildSeconds 0
on userjoin {user} { useCameraMode $user align }
# A truce, so that every frame has the same things to draw.
proc fire {side} {}
FrustumCull [lindex $argv 0]
on enterframe { lap; TurnObject green 6; MoveObjectForward green 1 }
