# A room of models from files: a textured OBJ, a glTF with a morph, a PLY point cloud, and skinned figures.
#   Drag to look round, and use the wheel to zoom.
SetStage -background #cfdbe6 -title Gallery -environment studio -exposure 0.8
AddPositionalLight -4 7 6 0 -color #fff4e2 -intensity 1.1

CreateCube 24 0.2 24 -at {0 -0.1 4} -texture boards.png -tile 10 -roughness 0.4
CreateCube 24 8 0.2 -at {0 4 -3.2} -color #2f4858
CreateCube 24 0.18 0.3 -at {0 0.09 -3.2} -color white

proc exhibit {x file args} {
    set plinth [CreateCube 1 1 1 -at [list $x 0.5 -1.8] -color white]
    LoadModel $file -parent $plinth -tag exhibit {*}$args
}

set vase [exhibit -2.9 vase.obj -at {0 0.5 0} -fit 1.1]
for {set i 0} {$i < 7} {incr i} {
    CreateDisc 0 0.5 -parent $vase -at {0 0.95 0} -yaw [expr {137 * $i}] -pitch [expr {12 + 6 * $i}] \
        -modelscale {0.4 0.9 1} -center {0 0.45 0} -texture leaf.png
}
PlayAnimation [exhibit 0.4 urchin.gltf -at {0 1.1 0} -fit 0.8] bristle -loop 1
exhibit 3.2 galaxy.ply -at {0 1.2 0} -pitch 50 -fit 1.6 -pointsize 2.5
on enterframe {dt} { foreach exhibit [FindObjects @exhibit] { TurnObject $exhibit [expr {20 * $dt}] } }

# Bones are parts, so things can hang on them. A clone shares the mesh and moves on its own.
LoadModel robot.gltf -name guide -at {-1 0 -0.7} -yaw 12
CloneObject guide -name visitor -at {0.8 0 1.5} -yaw 90 -scale 0.7 -color #b8e0ff
CreateCylinder 0.004 0.004 1.3 -name string -parent visitor/leftHand -pitch -60 -color white
CreateSphere 0.24 -parent string -at {0 0 1.5} -modelscale {1 1 1.2} -color crimson -roughness 0.2

SetObject camera -at {0 2 6.4} -fov 40
CameraPointAt 0 1.15 -0.6

PlayAnimation guide wave -loop 1
while 1 {
    PlayAnimation visitor walk -loop 1 -speed 1.3 -fade 0.3
    for {set step 0} {$step < 360} {incr step} { MoveObjectForward visitor 0.016; TurnObject visitor 1; Wait 0 }
    Wait [PlayAnimation visitor wave -fade 0.4]
}
