# Axes made of arrows, a spiral that is written on and changes shape, and lines that follow a moving ball.
SetStage -background white
foreach {name color tip} {x crimson {3 0 0}  y seagreen {0 3 0}  z royalblue {0 0 3}} {
    CreateArrow {0 0 0} $tip -color $color -label $name
}

proc spiral {radius} {
    for {set t 0} {$t < 19} {set t [expr {$t + 0.05}]} {
        lappend points [list [expr {$radius * cos($t)}] [expr {$t / 8}] [expr {$radius * sin($t)}]]
    }
    return $points
}
CreateLine [spiral 1.2] -name coil -color darkorange -width 0.08 -drawn 0

CreateGroup -name arm -spin {0 40 0}
CreateSphere 0.2 -name ball -parent arm -at {2.4 1.5 0} -color slateblue
CreateLine {{0 0 0} arm/ball {0 1.5 0}} -color gray -dash 0.12

SetCameraPosition 3.5 3.5 5.5
CameraPointAt 0 1 0
AnimateObject coil -drawn 1 -over 1.5
AnimateObject coil -points [spiral 0.5] -over 3
