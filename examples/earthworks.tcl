# Shaping the land: a terrace, with a mound in a moat. A left click heaps up the ground, and a right click digs.
CreateTerrain -seed 7
CreateForest
CreateWater
CreateSky -hour 16

set level [FlattenGround 0 10 50 -height 1.5]
ClearTrees 0 25 55
RaiseGround 0 10 28 -6
RaiseGround 0 10 15 13
FlattenGround 0 10 6
CreatePyramid 3 4 -at {0 0 10} -grounded 1 -color ivory

SetCameraPosition -18 22 62
CameraPointAt 0 5 10

on mouseup {point button} {
    lassign $point x - z
    RaiseGround $x $z 5 [expr {$button == 1 ? 1 : -1}]
}
DescribeKey space "Start again"
on keydown -key space { RestoreGround 0 0 2000 }
