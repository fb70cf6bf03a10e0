# A scene to make your own. `troupe help commands` lists what it can do, and `troupe check` finds its mistakes.
SetStage -size 960x540 -background #1d2a4a

# Sizes are in metres, and Y is up. A cylinder lies along Z until it is pitched upright.
CreateCylinder 4.5 4.5 0.4 -name stage -pitch 90 -color #f2e6cf
CreateCube 1.4 1.4 1.4 -name star -at {0 1.1 0} -yaw 30 -color tomato

# Parts go where their parent goes.
CreateGroup -name ring
set angle 0
foreach color {gold mediumseagreen deepskyblue slateblue orchid orange} {
    set arm [CreateGroup -parent ring -yaw [incr angle 60]]
    CreateSphere 0.45 -parent $arm -tag ball -at {3 0.45 0} -color $color -specular white
}

CreateText "Click a ball, or press space" -anchor top
SetCameraPosition 0 3.8 8
CameraPointAt 0 0.2 0

# Sixty times a second.
on enterframe {dt} {
    TurnObject star [expr {40 * $dt}]
    TurnObject ring [expr {-15 * $dt}]
}

# With -over, a command takes time, and the next one waits for it.
proc hop {object} {
    LiftObject $object 1.5 -over 0.35 -ease quad-out
    LiftObject $object -1.5 -over 0.7 -ease bounce-out
}
on mousedown -object @ball {object} { hop $object }
DescribeKey space Hop
on keydown -key space { hop star }
