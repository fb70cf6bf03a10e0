# One game for keys, a gamepad and a phone: push the crates off the table. The left stick moves, and the right one aims.
SetStage -background #1b2238 -title Sticks -fit contain
CreateCube 16 1 12 -at {0 -0.5 0} -color #44557a -solid 1
CreateSphere 0.6 -name player -at {0 0.6 3} -yaw 180 -color white
CreateCylinder 0.15 0.15 1.2 -parent player -color gold
foreach x {-5 -2.5 0 2.5 5} { CreateCube 1.2 1.2 1.2 -at [list $x 0.6 -3] -color coral -mass 4 }
SetCameraPosition 0 11 11
CameraPointAt 0 0 0.5

# A text that a stick's keys share is its caption on a phone. Any other text is a button.
foreach key {w a s d} { DescribeKey $key Move }
foreach key {up left down right} { DescribeKey $key Aim }

on enterframe {dt} {
    lassign [GetStick left] right ahead
    lassign [GetObjectPosition player] x y z
    SetObjectPosition player [expr {max(-7, min($x + 6 * $dt * $right, 7))}] $y [expr {max(-5, min($z - 6 * $dt * $ahead, 5))}]
    lassign [GetStick right] right ahead
    if {$right || $ahead} { SetObject player -yaw [expr {57.3 * atan2($right, -$ahead)}] }
}

foreach key {space pad-a pad-rt} {
    DescribeKey $key Fire
    on keydown -key $key {
        set way [lindex [GetObjectDirections player] 0]
        CreateSphere 0.25 -at [Vector {[GetObjectPosition player] + $way}] -velocity [Vector {20 * $way}] \
            -color gold -mass 2 -lifetime 3
    }
}
