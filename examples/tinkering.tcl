# A scene to change while it plays, and to record.
#
#   F4 opens the message window. Try:   drop 0 0    set speed 200    SetObject mill/arm -color gold
#   F5 opens the inspector: click the mill, and then drag it. F6 pauses, and F7 plays one frame.
#
#   troupe run examples/tinkering.tcl --record play.rec
#   troupe render examples/tinkering.tcl --replay play.rec --camera above -o play.mp4
#
# A recording in which you typed or dragged needs --trust as well.
SetStage -background lightsteelblue -title "Click the floor · F4 to type · F5 to inspect"
CreateCube 14 0.4 10 -name floor -at {0 -0.2 0} -color wheat -solid 1
CreateCylinder 0.3 0.3 1 -name mill -at {0 0.5 0} -modelrotation {90 0 0} -color dimgray
CreateCube 6 0.6 0.2 -name arm -parent mill -at {0 -0.1 0} -color tomato -solid 1
CreateCamera -name above -at {0 14 0} -yaw 180 -pitch 90
SetCameraPosition 0 7 10
CameraPointAt 0 -1.5 0

set speed 60
proc drop {x z} {
    CreateSphere 0.35 -at [list $x 3 $z] -mass 1 -bounce 0.5 -color royalblue -lifetime 20
}

on enterframe {dt} { TurnObject mill/arm [expr {$speed * $dt}] }
on mousedown -object floor {point} { drop [lindex $point 0] [lindex $point 2] }
foreach x {-2 1.5 2.5} { drop $x 1 }
