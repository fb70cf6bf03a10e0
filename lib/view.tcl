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

# The middle of the high ground.
proc uplands {x0 y0 z0 x1 y1 z1} {
    lassign {0 0 1e-9} xs zs weights
    for {set i 0} {$i < 625} {incr i} {
        set x [expr {$x0 + ($x1 - $x0) * ($i % 25) / 24}]
        set z [expr {$z0 + ($z1 - $z0) * ($i / 25) / 24}]
        set weight [expr {(([GetGroundHeight $x $z] - $y0) / max($y1 - $y0, 1e-9)) ** 4}]
        lassign [list [expr {$xs + $x * $weight}] [expr {$zs + $z * $weight}] [expr {$weights + $weight}]] xs zs weights
    }
    list [expr {$xs / $weights}] [expr {$zs / $weights}]
}

# Of the sides that an evening sun rakes, the one where least stands in front of that point.
proc openSide {x z reach} {
    set sides [lmap {east south} {0.3 1 -0.3 1 0.3 -1 -0.3 -1} {
        set heights {}
        for {set out [expr {$reach / 8}]} {$out < $reach} {set out [expr {$out + $reach / 16}]} {
            lappend heights [GetGroundHeight [expr {$x + $east * $out}] [expr {$z + $south * $out}]]
        }
        list $east $south [tcl::mathfunc::max {*}$heights]
    }]
    lindex [lsort -real -index 2 $sides] 0
}

# At its true size. The steeper the land, the lower and closer the view.
proc showTerrain {location} {
    LoadTerrain $location
    lassign [set bounds [::troupe::LandBounds]] x0 y0 z0 x1 y1 z1
    set radius [expr {sqrt(($x1 - $x0)**2 + ($y1 - $y0)**2 + ($z1 - $z0)**2) / 2}]
    set drama [expr {min(5 * ($y1 - $y0) / $radius, 1) ** 4}]
    lassign [lmap part [uplands {*}$bounds] {expr {$part * $drama}}] x z
    lassign [openSide $x $z [expr {$radius / 2}]] east south
    CreateSky -hour 16.8 -clouds 0.25 -haze [expr {min(700 / $radius, 0.1)}]
    SetObject camera -fov 35 -near [expr {$radius / 200}] -far [expr {$radius * 200}] \
        -at [list $east [expr {0.6 - 0.39 * $drama}] $south]
    CameraPointAt 0 0 0
    SetCameraPosition $x [expr {($y0 + $y1) / 2}] $z
    MoveCamera [expr {(1.55 * $drama - 2.4) * $radius}]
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
