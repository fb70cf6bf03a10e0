# Every kind of shape, and one of your own.
SetStage -background #9dbbd6
CreateCube 16 0.2 6 -at {0 -0.1 0} -color #f4f0e8

CreateCube 1.4 1.4 1.4 -at {-6 0.7 0} -yaw 30 -color tomato
CreateSphere 0.8 -at {-4 0.8 0} -color gold -specular white -shininess 80
CreatePyramid 1.4 1.7 -at {-2 0 0} -yaw 25 -color mediumseagreen
CreateCylinder 0.4 0.7 1.6 -at {0 0 0} -pitch -90 -color dodgerblue
CreateDisc 0.4 0.8 -at {2 0.8 0} -yaw -25 -color mediumpurple
CreateTorus 0.6 0.2 -at {4 0.8 0} -yaw 20 -color darkorange
CreateMesh {{0 1.8 0} {0.7 0.9 0} {0 0.9 -0.7} {-0.7 0.9 0} {0 0.9 0.7} {0 0 0}} \
    {{0 1 2} {0 2 3} {0 3 4} {0 4 1} {5 2 1} {5 3 2} {5 4 3} {5 1 4}} \
    -colors {white deeppink cyan deeppink cyan navy} -at {6 0 0} -yaw 20

SetObject camera -at {0 5.5 14} -fov 35
CameraPointAt 0 0.6 0
