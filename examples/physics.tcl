# A wrecking ball swings on a hinge, through a wall of bricks.
SetStage -background lightskyblue
CreateCube 60 1 60 -at {0 -0.5 0} -color olivedrab -solid 1
SetCameraPosition 6.5 4 8
CameraPointAt 0 3 0

for {set row 0} {$row < 7} {incr row} {
    for {set place [expr {$row % 2 * 0.5 - 2}]} {$place <= 2} {set place [expr {$place + 1}]} {
        CreateCube 0.5 0.5 0.98 -mass 20 -color [lindex {firebrick indianred sienna} [expr {[incr bricks] % 3}]] \
            -at [list 0.5 [expr {0.25 + $row * 0.5}] $place]
    }
}

CreateCylinder 0.12 0.12 7 -name beam -at {0 6.5 -3.5} -color goldenrod
foreach z {-3.5 3.5} { CreateCube 0.3 6.8 0.3 -at [list 0 3.4 $z] -color goldenrod -solid 1 }
CreateSphere 0.8 -name ball -at {-5 6.5 0} -color dimgray -mass 600
CreateCube 5 0.06 0.06 -parent ball -at {2.5 0 0} -color black
HingeObject ball -to beam -at {0 6.5 0} -axis {0 0 1}

DescribeKey space "Push the ball"
on keydown -key space { ApplyImpulse ball {3000 0 0} }
Wait 8
