# Moons on tilted orbits, each leaving a trail, round a sphere that glows because a light is inside it.
SetStage -background black
CreateSphere 1.2 -color gold -unlit 1
AddPositionalLight 0 0 0 1

foreach {color radius tilt speed} {tomato 3 25 2.6  turquoise 4.5 -15 1.9  orchid 6 8 1.4} {
    CreateGroup -name $color -roll $tilt
    CreateSphere 0.3 -parent $color -at [list $radius 0 0] -color $color -trail 2.5
    on enterframe { TurnObject $color $speed }
}

SetCameraPosition 0 4.5 10
CameraPointAt 0 -0.5 0
