# A flight over a level forest 4 km across, with about that many trees, nearly all of them in view.
#   troupe run forest.tcl --headless --draw --size 640x360 -- COUNT
source [file join [file dirname [info script]] common.tcl]
set buildSeconds 0
CreateSky
CreateTerrain -relief 1 -at {0 10 0}
# Its edge thins out, so it has the trees of a disc of about 1,900 m.
CreateForest -radius 2000 -density [expr {[lindex $argv 0] / 1134.0}]
SetCameraPosition 0 70 1900
CameraPointAt 0 0 1200
on enterframe { lap; MoveCamera 0.5 }
