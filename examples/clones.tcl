# One flower, cloned four hundred times. The clones share its meshes, and a tag moves them all at once.
SetStage -background lightskyblue
CreateCube 400 1 400 -at {0 -0.5 0} -color #5f9140

set flower [CreateCylinder 0.04 0.05 1.2 -tag flower -color green -modelrotation {-90 0 0}]
set head [CreateSphere 0.14 -parent $flower -at {0 1.2 0} -pitch 25 -color gold]
set petals [CreateGroup -name petals -parent $head -color white]
for {set i 0} {$i < 6} {incr i} {
    CreateSphere 0.14 -parent $petals -yaw [expr {60 * $i}] -modelscale {1 0.2 1.6} -center {0 0 0.3}
}

for {set i 1} {$i < 400} {incr i} {
    set copy [CloneObject $flower -yaw [expr {137.5 * $i}]]
    MoveObjectForward $copy [expr {0.6 * sqrt($i)}]
    SetObject $copy/petals -color [list 1 [expr {1 - $i / 500.0}] [expr {0.5 + 0.4 * rand()}]]
}

SetCameraPosition 0 6 13
CameraPointAt 0 0 2
on enterframe { TurnObject @flower 1 }
