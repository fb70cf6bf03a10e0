# Paint, gold and glass, from polished on the left to matt on the right, round a glowing ring.
SetStage -environment studio -background #14161c -bloom 0.3
AddPositionalLight -3 6 4 0 -intensity 0.5
for {set i 0} {$i < 120} {incr i} {
    set x [expr {$i % 12}]
    set z [expr {$i / 12}]
    CreateCube 1 0.1 1 -at [list [expr {$x - 5.5}] -0.05 [expr {$z - 5.5}]] -roughness 0.35 \
        -color [expr {($x + $z) % 2 ? "#777" : "#333"}]
}

foreach z {-1.8 0 1.8} material {{-color crimson} {-color #ffd070 -metal 1} {-glass 1}} {
    foreach x {-3 -1.5 0 1.5 3} roughness {0 0.15 0.3 0.5 0.8} {
        CreateSphere 0.55 -at [list $x 0.55 $z] -roughness $roughness {*}$material
    }
}
CreateTorus 0.7 0.06 -at {0 1.4 -3.6} -color cyan -glow 4 -spin {0 40 0}

SetCameraPosition 0 4.2 7.5
CameraPointAt 0 0.2 0
SetObject camera -fov 38
