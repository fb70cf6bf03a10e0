# Two rooms with a door between them, a window, and stairs through the ceiling. Click the door.
SetStage -background skyblue -fill 1.2
AddPositionalLight 4 3 2 0 -color #fff0d6
AddPositionalLight 0.5 1.9 0 1 -color #ffe9c4 -intensity 0.9 -range 10
CreateRoom 7 3 7 -name hall -color ivory -specular black
CreateRoom 7 3 4 -name study -at {0 0 -5.5} -color lightsalmon
SetObject hall/floor -color burlywood

# Each of these cuts the walls that it stands in.
CreateDoor 1.1 2.2 -name door -at {1 0 -3.5} -color teal
CreateWindow 2.4 1.4 -at {3.45 0.9 -1} -yaw 90 -color white
CreateOpening 1.4 4 -at {-2.65 2.9 -3} -pitch 90
CreateStairs 1.4 2.9 4 -at {-2.65 0 1} -yaw 180 -color peru

SetCameraPosition 0.5 1.6 3.2
CameraPointAt 0 1.4 -3.5
on mouseup -object door { SwingDoor door }
SwingDoor door 60 -over 1.5
