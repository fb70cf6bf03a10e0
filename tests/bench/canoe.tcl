# The canoe scene, paddling by itself.
#   troupe run canoe.tcl --headless --draw --quality low --size 640x360 -- HOUR
set here [file dirname [info script]]
source [file join $here common.tcl]
ClearWorld
source [file join $here .. .. scenes canoe.tcl]
set buildSeconds 0
on enterframe lap
