# A gallery in first person. Click to look with the mouse, and click again to throw.
SetStage -background lightskyblue -title Aiming
SetWorld -spawn {0 0 6} -build nobody
CreateCube 40 0.2 40 -at {0 -0.1 0} -color olivedrab -solid 1
CreateCube 5 1 0.8 -at {0 0.5 0} -color saddlebrown -solid 1
foreach x {-2 -1 0 1 2} color {tomato gold white deepskyblue orchid} {
    CreateCube 0.4 0.8 0.4 -at [list $x 1.4 0] -color $color -mass 1
}

on userjoin {user} { SetUser $user -view first -mouselook 1 }

proc throwBall {user} {
    lassign [GetUserAim $user] eye way
    CreateSphere 0.12 -at [Vector {$eye + 0.8 * $way}] -velocity [Vector {25 * $way}] -color black -mass 1 -lifetime 5
}
on mousedown {user} { throwBall $user }
foreach key {e pad-rt} {
    DescribeKey $key Throw
    on keydown -key $key {user} { throwBall $user }
}
