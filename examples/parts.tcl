# A robot arm. Each joint is a part of the one before, and carries the rest with it.
CreateCube 9 0.2 9 -at {0 -0.1 0} -color slategray
CreateCylinder 0.9 1.1 0.5 -name base -yaw 60 -color darkorange -modelrotation {-90 0 0}

set parent base
set height 0.5
foreach {joint length} {shoulder 2.2 elbow 1.8 wrist 0.7} {
    # -center shifts the box, so that it swings about its end.
    set parent [CreateCube 0.45 $length 0.45 -name $joint -parent $parent -at [list 0 $height 0] \
        -center [list 0 [expr {$length / 2}] 0]]
    CreateCylinder 0.38 0.38 0.7 -parent $parent -at {-0.35 0 0} -yaw 90 -color #333
    set height $length
}
CreateSphere 0.35 -parent wrist -at {0 1 0} -color deepskyblue

SetCameraPosition -3 3.6 6
CameraPointAt 0.5 1.6 0

on enterframe {time} {
    TurnObject base 0.5
    SetObject shoulder -pitch [expr {15 + 20 * sin($time)}]
    SetObject elbow -pitch [expr {60 + 25 * sin(1.7 * $time)}]
    SetObject wrist -pitch [expr {30 + 40 * sin(2.3 * $time)}]
}
