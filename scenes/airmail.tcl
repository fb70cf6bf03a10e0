# A short film: a paper plane takes greetings round four islands, and the day ends.
#   troupe render airmail -o airmail.mp4
SetStage -size 1280x720 -background #a9dcf5 -title Airmail
AddPositionalLight -1 1 0.45 0 -name sun
CreateCylinder 900 900 1 -name sea -pitch 90 -color #2f9fcb -specular black

proc island {name x z roof greeting} {
    CreateGroup -name $name -tag island -at [list $x 0 $z]
    CreateCylinder 3.2 3.8 0.3 -parent $name -pitch -90 -color #f4e3b2
    set lawn [CreateCylinder 2.5 2.8 0.6 -parent $name -pitch -90 -color #7fc46a]
    CreateCube 1.5 1.2 1.5 -name house -parent $name -color #fff8ec
    PlaceObject $name/house on $lawn
    CreatePyramid 2 0.9 -name roof -parent $name/house -at {0 0.6 0} -color $roof
    CreateCube 0.4 0.7 0.05 -parent $name/house -at {-0.3 -0.25 0.76} -color $roof
    CreateCube 0.35 0.35 1.54 -parent $name/house -at {0.35 0.1 0} -tag window -color #46607a -unlit 1
    foreach at {{-1.6 0.6 -0.7} {1.5 0.6 -1} {1.7 0.6 0.7}} {
        CreateCylinder 0 0.5 [expr {1.2 + rand()}] -parent $name -at $at -pitch -90 -color #2f8557
    }
    CreateText $greeting -name words -parent $name -at {0 4.3 0} -size 0.85 -scale 0 \
        -color #27384a -outline 0 -backdrop white
}
island West -11 5 tomato "こんにちは 🌸"
island North -4 -6 royalblue "안녕하세요 🎈"
island Far 7 -5 darkorange "مرحبا 🌙"
island East 11 6 mediumorchid "नमस्ते 🪷"

CreateMesh {{0 0 1} {-0.7 0.1 -0.6} {0 0 -0.45} {0.7 0.1 -0.6} {0 -0.3 -0.5}} {{0 2 1} {0 3 2} {0 4 2}} \
    -twosided 1 -name plane -color white -ambient white -at {-24 4 10} -yaw 110
CreateSphere 0.1 -parent plane -at {0 0 -0.4} -color white -trail 1.6

CreateCube 0.7 0.35 1.7 -name boat -at {0 0.05 5} -color firebrick
CreatePyramid 1.2 1.7 -parent boat -at {0 0.3 0} -scale {0.05 1 1} -color ivory
PatrolObject boat {{4 0.05 1} {-3 0.05 0} {0 0.05 7}} -speed 0.7
RollObject boat 5 -over 1.2 -repeat forever -pingpong 1

on message -name greet -object @island {object} {
    PlaySound chime.ogg -parent $object -range 60 -speed [expr {0.8 + [incr greeted] / 8.0}]
    SetObject $object/house/roof -label {}
    ScaleObject $object/house 0.9 1.25 0.9 -over 0.15 -pingpong 1 -wait 0
    AnimateObject $object/words -scale 1 -over 0.9 -ease elastic
}
set greeted 0

# The score holds the cuts, the greetings and the light.
CreateCamera -name chase -parent plane -at {0.6 1.3 -4.5} -pitch 10
CreateScore day
foreach {time name} {1.5 West  2.8 North  4.2 Far  8 East} { AddCue day $time { Send $name greet } }
AddCut day 0 camera
AddCut day 3.8 chase
AddCut day 7.2 camera
AddCue day 7.2 { FlyCameraTo East -distance 14 -from {0.7 0.25 1} }
AddMarker day 11 dusk
AddKeyframe day dusk sun -color white -intensity 1 -pitch 45
AddKeyframe day 16 sun -color #ff9a62 -intensity 0.8 -pitch 12
AddKeyframe day dusk sea -color #2f9fcb
AddKeyframe day 16 sea -color #35508f
AddKeyframe day 13 @window -color #46607a
AddKeyframe day 14 @window -color #ffe27a
AddCue day dusk { SetBackGroundColor #f6a88a -over 5 }

PlaySound theme.ogg -name music -loop 1 -volume 0.5
foreach name {West North Far East} { SetObject $name/house/roof -label $name }
SetObject camera -fov 45
FrameObjects @island -from {0 0.3 1} -margin 0.05
CreateText "Airmail" -name title -anchor top -size 1.4 -font "serif bold italic" -lifetime 3 -fadetime 0.6
DoTogether { FadeIn -over 0.8 } { Caption "Four islands are waiting for the post." -over 2.5 }

PlayScore day -wait 0
MoveObjectAlong plane {
    {-22 3 12} {-12 2.4 9} {-6.5 2.6 4} {-3 3 -2} {4 3 -2} {7.2 2.6 3} {9 2.4 9.6} {14 3 9} {15 4 2} {6 5 0}
    {-2 4 5} {0 3 11} {6 3 8} {2 5 0} {-20 9 -6}
} -over 19 -wait 0
FlyCameraTo West -distance 14 -from {0.1 0.25 1} -over 3
Wait 7.6
FrameObjects @island -from {0 0.3 1} -margin 0.08 -over 3.5
OrbitObject camera {0 1.5 0} -period 110
Caption "こんにちは · 안녕 · مرحبا · नमस्ते · 👋" -over 3.5
DoTogether { FadeOut -over 1 } { AnimateObject music -volume 0 }
StopMovie
