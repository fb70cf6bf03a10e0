# Traffic lights. A run that waits reads like a story, and Spawn tells several at once.
SetStage -background #b9d4ea
CreateCube 200 0.2 200 -at {0 -0.1 0} -color #70757a

foreach signal {north east} x {-1.3 1.3} yaw {15 -15} {
    CreateCylinder 0.07 0.07 2 -name $signal -at [list $x 0 0] -yaw $yaw -color #222 -modelrotation {-90 0 0}
    CreateCube 0.7 1.8 0.4 -parent $signal -at {0 2.8 0}
    foreach lamp {red orange lime} y {3.35 2.8 2.25} {
        CreateSphere 0.22 -name $lamp -parent $signal -at [list 0 $y 0.12]
    }
}

proc show {signal lamp seconds} {
    SetObject $signal/$lamp -color $lamp -unlit 1
    Wait $seconds
    SetObject $signal/$lamp -color inherit -unlit inherit
}

SetCameraPosition 0 2.2 5
CameraPointAt 0 2 0
Spawn { while 1 { show north lime 2; show north orange 1; show north red 3 } }
while 1 { show east red 3; show east lime 2; show east orange 1 }
