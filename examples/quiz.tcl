# A question with choices: click a shape, and say what it is called. Hosted, each visitor has their own score.
SetStage -background lightsteelblue -fit contain
CreateText "Click a shape" -anchor top
CreateCube 1.6 1.6 1.6 -tag shape -data Cube -at {-2.6 0 0} -yaw 30 -color tomato
CreateSphere 1 -tag shape -data Sphere -color gold
CreateCylinder 0.8 0.8 1.6 -tag shape -data Cylinder -at {2.6 -0.8 0} -pitch -90 -color seagreen
SetCameraPosition 0 2 5.5
CameraPointAt 0 0 0

set scores {}
on mouseup -object @shape {object user} {
    set answer [Ask $user "What is this shape called?" -choices {Cube Cylinder Sphere}]
    if {$answer eq [GetObject $object -data]} {
        dict incr scores $user
        Tell $user "Right! Your score is [dict get $scores $user]."
    } elseif {$answer ne ""} {
        Tell $user "No, that is a [string tolower [GetObject $object -data]]."
    }
}
