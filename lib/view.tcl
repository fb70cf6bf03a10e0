# What `troupe view` runs: one model, image or terrain, framed, playing its first clip.
lassign $argv location

proc showImage {location width height} {
    set x [expr {$width / 2.0}]
    set y [expr {$height / 2.0}]
    CreateMesh [list -$x -$y 0 $x -$y 0 $x $y 0 -$x $y 0] {{0 1 2 3}} -uv {0 1 1 1 1 0 0 0} -twosided 1 \
        -texture $location -unlit 1
}

proc frame {object direction} {
    lassign [GetObjectBounds $object] x0 y0 z0 x1 y1 z1
    set radius [expr {max(sqrt(($x1 - $x0)**2 + ($y1 - $y0)**2 + ($z1 - $z0)**2) / 2, 1e-9)}]
    # Whatever its units, it is shown at one size, so that the lens and the shadows always suit it.
    set scale [expr {max(1 / $radius, 1e-9)}]
    SetObject $object -scale $scale -at [lmap sum [list [expr {$x0 + $x1}] [expr {$y0 + $y1}] [expr {$z0 + $z1}]] {
        expr {-$sum / 2 * $scale}
    }]
    SetObject camera -fov 35 -near 0.02 -far 1000 -at $direction
    CameraPointAt 0 0 0
    SetCameraPosition 0 0 0
    MoveCamera -3.4
}

# At its true size, from the south, and lit from the west, so that slopes stand out.
proc showTerrain {location} {
    LoadTerrain $location
    lassign [::troupe::LandBounds] x0 y0 z0 x1 y1 z1
    set radius [expr {sqrt(($x1 - $x0)**2 + ($y1 - $y0)**2 + ($z1 - $z0)**2) / 2}]
    AddPositionalLight -1 0.36 0.1 0 -color #fff4e2 -intensity 2.6
    SetStage -fill 0.9
    SetObject camera -fov 35 -near [expr {$radius / 200}] -far [expr {$radius * 200}] -at {0.35 0.68 1}
    CameraPointAt 0 0 0
    SetCameraPosition 0 [expr {(2 * $y0 + $y1) / 3}] [expr {$z1 / 5}]
    MoveCamera [expr {-2.3 * $radius}]
}

proc isTerrain {location} {
    try { ::troupe::ImageSize $location } trap {TROUPE FILE} {message options} {
        if {[string match "*; give it to LoadTerrain*" $message]} { return 1 }
        return -options $options $message
    }
    return 0
}

SetStage -background #565e6b -title "[file tail $location] - Troupe" -fill 1.3
try {
    set isPart [string match *#* $location]
    if {!$isPart && [isTerrain $location]} {
        showTerrain $location
    } elseif {!$isPart && [set size [::troupe::ImageSize $location]] ne ""} {
        frame [showImage $location {*}$size] {0 0 1}
    } else {
        set model [LoadModel $location]
        if {[llength [GetAnimations $model]]} { PlayAnimation $model 0 -loop 1 }
        frame $model {-0.6 0.45 1}
    }
} trap TROUPE message {
    puts stderr "troupe: [regsub {^\S+: } [regsub {; usage: .*} $message {}] {}]"
    exit 1
}
