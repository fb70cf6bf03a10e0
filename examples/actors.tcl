# Behaviours and actors: a dog patrols, its puppy follows, and sheep that keep their own state answer its bark.
SetStage -background skyblue
CreateCube 30 0.2 24 -at {0 -0.5 0} -color yellowgreen
CreateCube 0.6 0.8 1.4 -name dog -color sienna -at {-7 0 5}
CloneObject dog -name puppy -scale 0.6 -at {-9 -0.15 5}
for {set i 0} {$i < 12} {incr i} {
    CreateSphere 0.45 -tag sheep -color ivory -at [list [expr {$i % 4 * 2 - 3}] 0 [expr {$i / 4 * 2 - 2}]] -data 0
}
SetCameraPosition 0 11 15
CameraPointAt 0 0 0

PatrolObject dog {{7 0 5} {7 0 -5} {-7 0 -5} {-7 0 5}} -speed 4 -pause 0.5
FollowObject puppy dog -speed 3.5 -distance 1.6
WanderObject @sheep -radius 3 -speed 0.6

on message -name bark -object @sheep {object} {
    if {[DistanceBtwObjects $object dog] > 5} return
    SetObject $object -data [expr {[GetObject $object -data] + 1}]
    SetObject $object -label [string repeat ! [expr {min([GetObject $object -data], 3)}]]
    FleeObject $object dog -speed 3 -over 0.8
    WanderObject $object -radius 3 -speed 0.6
}
while 1 { Wait 1.2; Send @sheep bark }
