# A short lesson: two balls fall from a leaning tower, and leave a mark every half second.
#   troupe render galileo -o galileo.mp4
SetStage -size 1280x720 -title "Which lands first?"
CreateTerrain -seed 7
CreateWater
CreateForest
CreateSky -hour 15 -clouds 0.35 -wind {4 0 0}
set ground [FlattenGround 0 0 45]
ClearTrees 0 20 55

# All that follows is measured from the foot of the tower.
CreateGroup -name site -at [list 0 $ground 0]
CreateCylinder 12 12 0.4 -name square -parent site -at {0 -0.3 0} -pitch -90 -color #d9c9a3 -solid 1
CreateGroup -name tower -parent site -at {-6.5 0 0} -roll -5 -color #f5eddc -specular black
CreateCylinder 2.6 2.6 18 -parent tower -pitch -90 -color #b9a988
for {set y 0} {$y < 20} {incr y 3} {
    CreateCylinder 3.5 3.5 0.5 -parent tower -at [list 0 $y 0] -pitch -90
    for {set angle 0} {$angle < 360 && $y < 18} {incr angle 24} {
        set column [CreateCylinder 0.2 0.2 3 -parent tower -at [list 0 $y 0] -yaw $angle]
        MoveObjectForward $column 3.1
        PitchObject $column -90
    }
}
CreateCube 4.6 0.1 1.2 -name plank -parent site -at {-1.5 18 0} -center {2.3 0 0} -color peru
CreateAvatar -name galileo -parent site -at {-2.3 18.2 0.5} -yaw 50 -look 4

CreateSphere 0.55 -name heavy -tag ball -parent site -at {0.5 18.6 0} -color royalblue -roughness 0.25 -data 100 -label "100 kg"
CreateSphere 0.3 -name light -tag ball -parent site -at {2.5 18.35 0} -color orangered -roughness 0.25 -data 1 -label "1 kg"

# Nothing here says how to fall: a mass is enough.
proc drop {} {
    RollObject plank -85 -over 0.3 -ease out -wait 0
    foreach ball [FindObjects @ball] { SetObject $ball -mass [GetObject $ball -data] -bounce 0.3 }
    set start [lindex [GetObject light -at] 1]
    foreach time {0.5 1.0 1.5} {
        Wait 0.5
        foreach ball [FindObjects @ball] { CloneObject $ball -mass 0 -velocity {0 0 0} -tag {} -label {} -opacity 0.75 }
        set y [lindex [GetObject light -at] 1]
        CreateText [format "%s s: %.1f m" $time [expr {$start - $y}]] -parent site -at [list 7.5 $y 0] -size 1 \
            -backdrop white -color #27384a -outline 0
    }
}
on collide -object @ball -with square {object point} {
    PlaySound thud.wav -speed [expr {[GetObject $object -mass] > 10 ? 0.6 : 1.4}]
    EmitParticles smoke -at $point -color tan -lifetime 0.8
}

CreateCamera -name top -parent site -at {3 19.5 8} -fov 40
PointObjectAt top {*}[GetObjectPosition heavy]
CreateCamera -name wide -parent site -at {2 8.5 37} -fov 44 -yaw 180
CreateScore lesson
AddKeyframe lesson 0 camera -at [list 20 [expr {$ground + 3}] 36]
AddKeyframe lesson 4 camera -at [list 8 [expr {$ground + 14}] 24]
ObjectTrackObject camera [CreateGroup -parent site -at {-2 10 0}] free
AddCut lesson 0 camera
AddCue lesson 0.5 { Caption "Do heavy things fall faster? Galileo doubted it." -over 3.3 }
AddCut lesson 4 top
AddCue lesson 4 { Caption "One ball is a hundred times as heavy. Which lands first?" -over 3.5 }
AddCut lesson 8 wide
AddCue lesson 8.5 drop
AddCue lesson 11.5 { Caption "Neither: they fall together." -over 2.5 }
AddCue lesson 14 { Caption "In twice the time they fall four times as far; in three times, nine." -over 4 }
AddMarker lesson 18 end

PlaySound theme.ogg -name music -loop 1 -volume 0.3
PlayScore lesson
DoTogether { FadeOut } { AnimateObject music -volume 0 }
StopMovie
