# A field of pointers, each of which keeps aiming at a ball.
CreateCube 24 0.2 16 -at {0 -0.1 0} -color #e6e1d6
CreateSphere 0.6 -name ball -color crimson -specular white

for {set x -9} {$x <= 9} {incr x 2} {
    for {set z -5} {$z <= 5} {incr z 2} {
        CreateCylinder 0 0.35 1.3 -tag pointer -at [list $x 0.4 $z] -color steelblue
    }
}
ObjectTrackObject @pointer ball free

SetCameraPosition 0 10 14
CameraPointAt 0 0 1
on enterframe {time} {
    SetObjectPosition ball [expr {7 * sin(0.7 * $time)}] [expr {3 + sin(2 * $time)}] [expr {3 * cos($time)}]
}
