# A score: keyframes, a marker and a cue. It plays forwards, then backwards twice as fast.
SetStage -background #20283a
CreateCube 14 0.2 8 -at {0 -0.6 0} -color #56617a
CreateCube 1 1 1 -name dancer -trail 1
SetCameraPosition 0 4 9
CameraPointAt 0 1 0

CreateScore dance
AddKeyframe dance 0 dancer -at {-5 0 0} -color tomato -roll 0
AddKeyframe dance 1 dancer -at {-2 3 -1}
AddKeyframe dance 2 dancer -at {0 0.2 2} -color gold
AddKeyframe dance 3 dancer -at {2 3 -1}
AddKeyframe dance 4 dancer -at {5 0 0} -color turquoise -roll -720
AddMarker dance 2 dip
AddCue dance dip { ScaleObject dancer 1.5 1.5 1.5 -over 0.15 -pingpong 1 }

PlayScore dance
PlayScore dance -speed -2
