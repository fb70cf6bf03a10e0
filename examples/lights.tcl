# Sixty-four coloured lamps circle in the dark, round a spot light.
SetStage -background #05060c -fill 0.03
CreateCube 40 0.2 40 -at {0 -0.1 0} -color white
CreateSphere 1.3 -at {0 1.3 0} -color white -specular white -shininess 90
AddSpotLight 3 9 4  -3 -9 -4 -cone 32

CreateGroup -name ring
for {set i 0} {$i < 64} {incr i} {
    set color [lmap offset {0 2.1 4.2} {expr {0.55 + 0.45 * cos($i * 0.4 + $offset)}}]
    set lamp [AddPositionalLight 0 0.6 0 1 -parent ring -yaw [expr {22.5 * $i}] -color $color -range 2.4 -intensity 2]
    MoveObjectForward $lamp [expr {4.5 + 0.11 * $i}]
    # The bulb is a part of its lamp, and so takes its colour.
    CreateSphere 0.09 -parent $lamp -unlit 1
}

SetCameraPosition 0 9 15
CameraPointAt 0 -1 0
on enterframe { TurnObject ring 0.2 }
