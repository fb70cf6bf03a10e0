# Timed motion: the same move under five eases, then an arc made of a move and a turn.
SetStage -background #cfe3f2
CreateCube 22 0.2 14 -at {0 -0.6 0} -color #e9e4d8
foreach ease {linear smooth back elastic bounce} color {slategray teal goldenrod orchid tomato} z {-4 -2 0 2 4} {
    CreateCube 1 1 1 -name $ease -tag runner -color $color -at [list -6 0 $z] -yaw 90 -label $ease
}
SetCameraPosition 0 9 12
CameraPointAt 0 0 0

foreach runner [FindObjects @runner] {
    MoveObjectForward $runner 10 -over 2 -ease [GetObject $runner -name] -wait 0
}
Wait 2.5
DoTogether {
    MoveObjectForward @runner 6 -over 2
} {
    TurnObject @runner 180 -over 2
}
AnimateObject @runner -scale {1.3 0.6 1.3} -over 0.2 -repeat 3 -pingpong 1
