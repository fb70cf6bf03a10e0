# Endless land from a seed: a cart keeps to the ground as it drives along a lake, and so does the camera behind it.
CreateTerrain -seed 7
CreateWater
CreateSky -hour 15

CreateCube 1.6 0.6 2.8 -name cart -color firebrick -at {0 0 20} -yaw 170 -grounded 1 -clearance 0.6 -lean 1
foreach {x z} {-0.9 -0.9 0.9 -0.9 -0.9 0.9 0.9 0.9} {
    CreateSphere 0.4 -parent cart -color #222222 -at [list $x -0.2 $z] -scale {0.4 1 1}
}

SetObject camera -at {3 0 32} -grounded 1 -clearance 2.5
CameraTrackObject cart follow

while 1 {
    MoveObjectToward cart 30 -over 5
    TurnObject cart 90 -over 1.5
}
