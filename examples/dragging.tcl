# Dragging: slide the pucks, lift and throw the crates, and turn the signpost by its arm. The wheel resizes the pucks.
SetStage -background lightsteelblue -orbit 0
CreateCube 40 0.2 40 -name floor -at {0 -0.1 0} -color wheat -solid 1
SetCameraPosition 0 4.5 7
CameraPointAt 0 0.5 0

foreach x {-3.5 -2} color {tomato royalblue} {
    CreateSphere 0.5 -tag puck -at [list $x 0.1 1] -scale {1 0.3 1} -color $color -draggable level
}
foreach y {0.4 1.2 2} {
    CreateCube 0.8 0.8 0.8 -at [list 0 $y 0] -texture boards.png -mass 2 -draggable view
}

CreateGroup -name signpost -at {3 1.5 0} -yaw -60
CreateCube 0.15 1.7 0.15 -parent signpost -at {0 -0.65 0} -color sienna
CreateCube 0.1 0.35 1.5 -name arm -parent signpost -at {0 0 0.6} -color seagreen
on drag -object signpost/arm -plane level {point} {
    lassign [Vector {$point - [GetObjectPosition signpost]}] x y z
    SetObject signpost -yaw [Vector {atan2($x, $z) * 180 / acos(-1)}]
}

CreateText "Drag something" -name note -anchor top -backdrop #0008
on drop {point} { SetObject note -text [format "Let go at %.1f %.1f %.1f" {*}$point] }

set size 1
on wheel {amount} {
    set size [Vector {max(0.5, min(2, $size * 1.1 ** $amount))}]
    SetObject @puck -scale [Vector {$size * vec(1, 0.3, 1)}]
}
