# The six kinds of particles: streams at the back, and bursts in front.
SetStage -background #10141f
CreateCube 200 1 200 -at {0 -0.5 0} -color #39414f
SetCameraPosition 0 4 11
CameraPointAt 0 2 0

EmitParticles fire -at {-3 0.3 -2} -scale 1.5
EmitParticles smoke -at {-9 0.3 -2}
EmitParticles fountain -at {3 0 -2}

while 1 {
    EmitParticles explosion -at {9 2 -2}
    EmitParticles sparks -at {-5 1 4}
    EmitParticles confetti -at {0 0 4}
    Wait 2.5
}
