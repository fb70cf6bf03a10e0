# The mouse: a block lights up under the pointer and jumps when clicked. The floor and the button leave marbles.
SetStage -background lightsteelblue
CreateCube 14 0.2 10 -name floor -at {0 -0.1 0} -color wheat
foreach x {-3 -1 1 3} color {tomato gold seagreen royalblue} {
    CreateCube 1.2 1.2 1.2 -tag block -at [list $x 0.6 0] -color $color
}
CreateText "Add a marble" -name button -anchor top -backdrop navy
SetCameraPosition 0 5 8
CameraPointAt 0 0 0

on mouseenter -object @block {object} { SetObject $object -unlit 1 }
on mouseleave -object @block {object} { SetObject $object -unlit 0 }
on mousedown -object @block {object} {
    LiftObject $object 1.5 -over 0.3 -ease quad-out
    LiftObject $object -1.5 -over 0.6 -ease bounce-out
}
proc marble {point} { CreateSphere 0.2 -at $point -center {0 0.2 0} -color ivory -lifetime 10 }
on mousedown -object floor {point} { marble $point }
on mouseup -object button { marble [list [expr {6 * rand() - 3}] 0 2] }
