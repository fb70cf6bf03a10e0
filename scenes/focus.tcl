# A close-up: the focus moves along a row of beads, one of which glows. For true lens blur and motion blur, try
#   troupe render focus -o focus.mp4 --duration 4 --quality best
SetStage -background #10131c -environment studio -bloom 0.3
CreateCube 2 0.02 2 -at {0 -0.01 0} -color #5a5f6b -roughness 0.6

set colors {tomato gold white cyan orchid limegreen tomato gold white orchid}
for {set i 0} {$i < 10} {incr i} {
    CreateSphere 0.012 -name bead$i -at [list [expr {0.012 * $i - 0.035}] 0.012 [expr {-0.03 * $i}]] \
        -color [lindex $colors $i] -roughness 0.15
}
SetObject bead1 -metal 1
SetObject bead3 -glow 4
CreateCube 0.03 0.004 0.004 -at {0.035 0.002 -0.02} -color white -spin {0 720 0}

SetCameraPosition 0 0.05 0.16
CameraPointAt 0 0.012 -0.03
SetObject camera -fov 28 -near 0.01 -aperture 8 -focus 0.165

on startmovie {
    while 1 {
        foreach distance {0.37 0.165} {
            Wait 0.5
            SetObject camera -focus $distance -over 1.5
        }
    }
}
