# Paddle a lake in a boreal forest as the sun sets. With `troupe host canoe`, each visitor has a canoe.
#   up or W  paddle      left, right or A D  turn      down or S  back water      or a phone's or a gamepad's stick
# Left alone, it paddles by itself. `troupe run canoe -- 6.5` starts at that hour.
SetStage -title Canoe
CreateTerrain -seed 7 -relief 300
CreateForest -density 260 -birch 0.25 -shoreline 0.3
CreateWater -waves 0.02
CreateSky -hour [expr {$argv eq "" ? 17.5 : [lindex $argv 0]}] -daylength 7200 -clouds 0.4 -wind {1 0 0.5}
set start {-410 0 -528}
set heading 250

# --- The canoe: a skin stretched over ribs, which narrow and rise towards each end.
proc onRib {along across height} {
    set taper [expr {1 - abs($along) ** 2.2}]
    set sheer [expr {0.3 + 0.26 * $along ** 4}]
    list [expr {$across * (0.46 * $taper + 0.002)}] [expr {-0.1 + ($sheer + 0.1) * $height}] \
        [expr {2.5 * $along * (0.9 + 0.1 * sin(2 * $height))}]
}
proc skin {section args} {
    set count [expr {[llength $section] / 2}]
    for {set rib 0} {$rib <= 20} {incr rib} {
        foreach {across height} $section {
            set at [llength [lappend points [onRib [expr {$rib / 10.0 - 1}] $across $height]]]
            if {$rib == 0 || $at % $count == 1} continue
            lappend faces [lmap back [list 1 2 [expr {$count + 2}] [expr {$count + 1}]] {expr {$at - $back}}]
        }
    }
    CreateMesh $points $faces -smooth 1 -twosided 1 -parent pattern {*}$args
}
CreateGroup -name pattern -visible 0 -color #c8955a -specular #222
skin {-1 1  -1.03 0.6  -0.85 0.2  0 0  0.85 0.2  1.03 0.6  1 1} -name hull -specular white -roughness 0.25
# The planking's floor is above the waterline, which keeps the lake out of sight.
skin {-0.96 1  -0.96 0.65  -0.75 0.42  0 0.38  0.75 0.42  0.96 0.65  0.96 1} -modelscale {1 1 0.98}
foreach section {{0.9 0.97  0.9 1.04  1.08 1.04  1.08 0.96} {-0.9 0.97  -0.9 1.04  -1.08 1.04  -1.08 0.96}} {
    skin $section -color #6b4226
}
foreach {z width depth} {1.3 0.64 0.24  0.25 0.88 0.07  -0.9 0.76 0.26} {
    CreateCube $width 0.03 $depth -parent pattern -at [list 0 0.27 $z] -color #8a5a30
}
CreateSphere 0.25 -parent pattern -at {0 0.24 0.7} -modelscale {1.1 0.8 1.3} -color #55613c

# --- The paddler, whose arms and paddle swing as one.
proc limb {parent radius from to color} {
    set span [lmap a $from b $to {expr {$b - $a}}]
    lassign $span x y z
    CreateCylinder [expr {0.85 * $radius}] $radius [expr {sqrt($x * $x + $y * $y + $z * $z)}] -parent $parent -at $from \
        -color $color -yaw [expr {atan2($x, $z) * 57.3}] -pitch [expr {-atan2($y, hypot($x, $z)) * 57.3}]
}
set body [CreateGroup -name body -parent pattern -at {0 0.3 -0.9} -specular black]
CreateSphere 0.2 -parent $body -at {0 0.3 0} -modelscale {1.05 1.7 0.75} -color #e0a030
CreateSphere 0.1 -parent $body -at {0 0.72 0.02} -color #c89070
CreateCylinder 0.08 0.21 0.03 -parent $body -at {0 0.77 0.02} -pitch -90 -color #5a4630
CreateCylinder 0.085 0.105 0.1 -parent $body -at {0 0.78 0.02} -pitch -90 -color #5a4630
foreach x {-0.12 0.12} { limb pattern 0.08 [list $x 0.35 -0.9] [list $x 0.2 -0.35] #33405a }
set arms [CreateGroup -name arms -parent $body -at {0 0.5 0}]
limb $arms 0.055 {0.17 0 0} {-0.12 0.2 0.38} #e0a030
limb $arms 0.055 {-0.17 0 0} {-0.42 -0.25 0.36} #e0a030
limb $arms 0.018 {-0.1 0.23 0.38} {-0.62 -0.55 0.35} #d9b27c
CreateSphere 0.1 -parent $arms -at {-0.72 -0.7 0.345} -roll -34 -modelscale {0.9 3 0.15} -color #d9b27c

# --- Each user has a canoe, and a boom that carries their camera along behind it.
set colors {#b0281c #2c6a48 #2a5a96 #d8a428 #e8e2d0 #6a3c80 #d06420 #207c80}
set launched 0
on userjoin {user} {
    set place [expr {$launched % [llength $colors]}]
    incr launched
    set canoe [CloneObject pattern -name canoe$user -visible 1 -at $start -yaw $heading -afloat 1 -lean 1 -drift 0.02]
    SetObject $canoe/hull -color [lindex $colors $place]
    MoveObjectForward $canoe [expr {-7 * $place}]
    CreateGroup -name boom$user -pitch 2
    SetCameraPosition -1.6 1.9 -6.5 -user $user
    CameraTrackObject boom$user align -user $user
    SetObject boom$user -yaw [expr {$heading + 25}]
    Spawn { paddle $canoe $user }
}
on userleave {user} { DeleteObject canoe$user; DeleteObject boom$user }

foreach key {w a s d up left down right} { DescribeKey $key Paddle }

# The depth of the lake, that far from the canoe on a heading.
proc sounding {canoe yaw distance} {
    lassign [GetObjectPosition $canoe] x - z
    expr {-[GetGroundHeight [expr {$x + $distance * sin($yaw / 57.3)}] [expr {$z + $distance * cos($yaw / 57.3)}]]}
}

# The paddle goes back through the water, and forward over it; `beat` counts strokes.
proc pose {canoe beat} {
    set reach [expr {cos(6.283 * $beat)}]
    set lift [expr {max(-sin(6.283 * $beat), 0)}]
    SetObject $canoe/body -pitch [expr {9 + 9 * $reach}] -yaw [expr {-8 + 16 * $reach}]
    SetObject $canoe/body/arms -pitch [expr {12 - 38 * $reach}] -roll [expr {8 - 36 * $lift}]
}

proc paddle {canoe user} {
    lassign {1.3 0 0 -10} speed turning beat steeredAt
    for {set before [GetTime]} {[ObjectExists $canoe]} {Wait 0} {
        set dt [expr {[GetTime] - $before}]
        set before [GetTime]
        set yaw [GetObject $canoe -yaw]
        lassign [GetStick -user $user] right push
        set steer [expr {-$right}]
        if {$push || $steer} { set steeredAt $before }
        if {$before - $steeredAt > 8} {
            set steer [expr {[sounding $canoe $yaw 25] < 1 || [sounding $canoe $yaw 6] < 0.3}]
            set push 1
        }

        # A stroke, once begun, is finished. Only its first half pulls.
        if {$push || $steer || $beat > 0.02} { set beat [expr {fmod($beat + 1 + ($push < 0 ? -$dt : $dt) / 1.8, 1)}] }
        set pull [expr {max(sin(6.283 * $beat), 0)}]
        set speed [expr {$speed + (2 * $push * $pull - 0.35 * $speed) * $dt}]
        set turning [expr {$turning + ($steer * (15 + 50 * $pull) - 1.2 * $turning) * $dt}]
        if {[sounding $canoe $yaw [expr {$speed > 0 ? 2.4 : -2.4}]] < 0.1} { set speed 0 }
        set yaw [expr {$yaw + $turning * $dt}]
        SetObject $canoe -yaw $yaw -velocity [list [expr {$speed * sin($yaw / 57.3)}] 0 [expr {$speed * cos($yaw / 57.3)}]]
        pose $canoe $beat

        set boom [GetObject boom$user -yaw]
        SetObject boom$user -at [lreplace [GetObjectPosition $canoe] 1 1 0] -yaw [expr {$boom + ($yaw + 25 - $boom) * $dt}]
    }
}
