# Panes and a bubble that let the scene show through.
SetStage -background #8fb0cc
CreateCube 12 0.2 8 -at {0 -0.1 0} -color white
CreateCube 0.8 0.8 0.8 -name jewel -at {0 1.4 0} -pitch 35 -roll 45 -color crimson
CreateSphere 1.1 -at {0 1.4 0} -color lightblue -opacity 0.35 -specular white -shininess 200

CreateGroup -name panes
foreach color {red orange gold limegreen dodgerblue blueviolet} yaw {15 75 135 195 255 315} {
    CreateCube 1.8 2.4 0.06 -parent panes -yaw $yaw -center {0 1.2 2.6} -color $color -opacity 0.4
}

SetCameraPosition 0 3.6 7
CameraPointAt 0 1 0
on enterframe { TurnObject panes 0.3; TurnObject jewel 1 }
