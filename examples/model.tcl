# A model from a file. It blends between two clips, while the script turns one of its bones.
SetStage -background #9dbbd6
CreateCylinder 1.6 1.6 0.1 -pitch 90 -texture boards.png -tile 2
LoadModel robot.gltf -name robot -yaw 20
CreateCylinder 0 0.16 0.35 -parent robot/head -at {0 0.36 0} -pitch -90 -color gold
# A glTF file may offer variants, which are other sets of materials.
LoadModel lantern.gltf -variant red -at {0.9 0.05 0.4}

SetCameraPosition 0 1.5 3
CameraPointAt 0 1 0

# Clips move their bones after enterframe, so the script has the last word in exitframe.
on exitframe {time} { SetObject robot/head -yaw [expr {30 * sin($time)}] }
while 1 {
    PlayAnimation robot walk -loop 1 -fade 0.4
    Wait 3
    Wait [PlayAnimation robot wave -fade 0.4]
}
