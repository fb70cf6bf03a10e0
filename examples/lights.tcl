# Sixty-four coloured lamps circle in the dark. Within them, a lantern wanders among pillars under a soft spot light.
SetStage -background #05060c -fill 0.03
CreateCube 40 0.2 40 -at {0 -0.1 0} -color white
CreateSphere 1.1 -at {0 1.1 0} -color white -specular white -shininess 90
AddSpotLight 3 9 4  -3 -9 -4 -cone 32 -intensity 0.7 -shadow 1 -softness 0.6

for {set angle 0} {$angle < 360} {incr angle 30} {
    MoveObjectForward [CreateCube 0.25 1.8 0.25 -at {0 0.9 0} -yaw $angle -color white] 3.2
}
CreateGroup -name arm -spin {0 -25 0}
set lantern [AddPositionalLight 0 1.3 2 1 -parent arm -color #ffc880 -range 11 -intensity 1.5 -shadow 1]
# A bulb is a part of its lamp, and so takes its colour and casts no shadow from it.
CreateSphere 0.14 -parent $lantern -unlit 1

CreateGroup -name ring -spin {0 12 0}
for {set i 0} {$i < 64} {incr i} {
    set color [lmap offset {0 2.1 4.2} {expr {0.55 + 0.45 * cos($i * 0.4 + $offset)}}]
    set lamp [AddPositionalLight 0 0.6 0 1 -parent ring -yaw [expr {22.5 * $i}] -color $color -range 2.2 -intensity 2]
    MoveObjectForward $lamp [expr {7 + 0.08 * $i}]
    CreateSphere 0.09 -parent $lamp -unlit 1
}

SetCameraPosition 0 9 15
CameraPointAt 0 -1 0
