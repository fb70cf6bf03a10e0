# A forest of spruce and birch. Click a tree, and it comes down as a log.
CreateTerrain
CreateWater
CreateSky -hour 16 -wind {4 0 1}
CreateForest -name woods -density 220 -birch 0.35
ClearTrees 0 0 16

SetCameraPosition 0 [expr {[GetGroundHeight 0 0] + 1.7}] 0
CameraPointAt 30 [expr {[GetGroundHeight 0 0] + 7}] -30

on mouseup -object woods {point} {
    set tree [FellTree [lindex $point 0] [lindex $point 2]]
    if {$tree eq {}} return
    dict with tree {}
    set log [CreateCylinder [expr {$radius / 3}] $radius [expr {0.8 * $height}] -at $position -pitch -90 \
        -color [dict get {spruce #6b5443 birch #dcd8cc} $kind] -lifetime 60]
    PitchObject $log 88 -over 2.5 -ease cubic-in
}
