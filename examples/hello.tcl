# A cube that turns. Drag to look round it.
set cube [CreateCube 1 1 1 -color tomato -at {0 0.5 0}]
CreateCube 5 0.1 5 -at {0 -0.05 0} -color white
SetCameraPosition 1.6 1.8 3
CameraPointAt 0 0.4 0

on enterframe { TurnObject $cube 1 }
