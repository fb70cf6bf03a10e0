# A turret sweeps a ring of crates with shells, which burst what they hit.
SetStage -background lightskyblue
CreateCube 60 1 60 -at {0 -1.5 0} -color olivedrab
CreateSphere 1 -name turret -color slategray
CreateCylinder 0.2 0.25 2.2 -parent turret
for {set angle 0} {$angle < 360} {incr angle 30} {
    MoveObjectForward [CreateCube 2 2 2 -tag crate -color peru -yaw $angle] 10
}
SetCameraPosition 0 12 20
CameraPointAt 0 -1 0

on collide -object @shell -with @crate {object other point} {
    DeleteObject $object
    DeleteObject $other
    EmitParticles explosion -at $point
}

while {[ObjectExists @crate]} {
    TurnObject turret 30 -over 0.4
    set aim [lindex [GetObjectDirections turret] 0]
    CreateSphere 0.2 -tag shell -color gold -trail 0.2 -lifetime 2 -velocity [lmap part $aim {expr {40 * $part}}]
    Wait 0.3
}
