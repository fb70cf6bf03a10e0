# Steer with the arrows, and collect the coins. Each coin answers a message.
SetStage -background #1b2238 -title "Arrows steer"
CreateCube 22 0.2 16 -at {0 -0.1 0} -color #44557a
CreatePyramid 1.2 2 -name player -at {0 0.7 4} -yaw 180 -modelrotation {90 0 0} -center {0 0 -0.8} -color white
for {set i 0} {$i < 12} {incr i} {
    CreateCylinder 0.5 0.5 0.12 -tag coin -color gold -specular white -yaw [expr {30 * $i}] \
        -at [list [expr {8 * sin($i * 0.524)}] 0.7 [expr {6 * cos($i * 0.524)}]]
}
SetCameraPosition 0 12 14
CameraPointAt 0 0 1

foreach {key text} {left Left  right Right  up Ahead  down Back} { DescribeKey $key $text }
on enterframe {dt} {
    TurnObject player [expr {200 * $dt * ([KeyPressed left] - [KeyPressed right])}]
    MoveObjectForward player [expr {8 * $dt * ([KeyPressed up] - [KeyPressed down])}]
    TurnObject @coin 2
    foreach coin [FindObjects @coin] {
        if {[CheckCollision player $coin]} { Send $coin collected }
    }
}
on message -name collected {object} {
    SetObject $object -tag {}
    SetStage -title "[llength [FindObjects @coin]] to go"
    for {set i 0} {$i < 30} {incr i} { LiftObject $object 0.2; ScaleObject $object 0.93 0.93 0.93; Wait 0 }
    DeleteObject $object
}
on keydown -key escape StopMovie
