# One lit cube, for timing a start.
#   troupe render start.tcl --quality low --size 640x360 -o FILE.png
SetBackGroundColor 0.1 0.1 0.15 1
AddPositionalLight 0.4 0.8 0.45 0
set cube [CreateCube 1 1 1 -yaw 30]
SetObjectDiffuse $cube 0.8 0.5 0.2 1
SetCameraPosition 0 2.5 2.5
CameraPointAt 0 0 0
