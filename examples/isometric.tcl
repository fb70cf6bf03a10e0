# A ring toss through an orthographic camera. Click a peg to drop a ring on it; drag to turn the view, and zoom with the wheel.
SetStage -background #dfe7ef
CreateCube 9 0.4 9 -name board -at {0 -0.2 0} -color #f4f0e8 -solid 1

foreach x {-3 0 3} {
    foreach z {-3 0 3} {
        CreateCylinder 0.12 0.12 1.4 -at [list $x 0 $z] -pitch -90 -color sienna -solid 1 -tag peg
    }
}

proc toss {peg} {
    lassign [GetObjectPosition $peg] x y z
    set color [lindex {tomato gold mediumseagreen dodgerblue} [expr {int(4 * rand())}]]
    CreateTorus 0.6 0.15 -at [list $x 2.2 $z] -pitch 80 -color $color -mass 0.2 -lifetime 30
}
on mousedown -object @peg {object} { toss $object }
foreach peg [lrange [FindObjects @peg] 2 6] { toss $peg }

SetObject camera -projection ortho
FrameObjects board -from {1 1 1}
