# A town square to walk, talk and build in. Ring the bell, toss a coin in the fountain, sign the guest book, or say
# "guide" in the chat.
#   troupe run plaza      troupe host plaza
SetWorld -spawn {0 0 17}
SetStage -background #a9d3f5 -title "The plaza" -fill 1.15
AddPositionalLight -5 6.5 5 0 -color #fff0d6 -intensity 1.1
Persist guests {}
Persist coins 0

set stone #d9ccb4
proc between {low high} { expr {$low + rand() * ($high - $low)} }
proc around {radius degrees {y 0}} {
    set angle [expr {$degrees * atan(1) / 45}]
    list [expr {$radius * sin($angle)}] $y [expr {$radius * cos($angle)}]
}
# A box and a drum that stand on their origins.
proc block {w h d args} { CreateCube $w $h $d -center [list 0 [expr {$h / 2.0}] 0] -specular black {*}$args }
proc drum {top bottom h args} { CreateCylinder $top $bottom $h -modelrotation {-90 0 0} -specular black {*}$args }

# --- The ground: a meadow to build on, and the paving.
block 600 1 600 -at {0 -1.04 0} -color #88ab5c -solid 1
block 45 0.2 45 -at {0 -0.2 0} -color #a3957f -solid 1
block 5 0.2 40 -at {0 -0.21 42} -color #cbb998 -solid 1
for {set x -21} {$x <= 21} {incr x 2} {
    for {set z -21} {$z <= 21} {incr z 2} {
        set shade [between 0.95 1.03]
        set color [expr {abs($x) == 21 || abs($z) == 21 || abs($x) == 1 ? {0.76 0.62 0.5} : {0.83 0.77 0.67}}]
        block 1.94 0.1 1.94 -at [list $x -0.09 $z] -color [lmap part $color {expr {$part * $shade}}]
    }
}

# --- The fountain.
CreateGroup -name fountain -color $stone -solid 1
drum 5 5 0.12 -parent fountain -color #b9ab94
drum 3.7 3.7 0.45 -parent fountain -color #3f9fc4 -specular white -shininess 120
for {set angle 15} {$angle < 360} {incr angle 30} {
    block 2.17 0.65 0.5 -parent fountain -at [around 3.8 $angle] -yaw $angle
}
foreach {y top bottom h} {0.4 0.35 0.7 1.1  1.5 1.7 0.4 0.4  1.9 0.18 0.3 0.9  2.8 0.9 0.2 0.3  3.1 0.06 0.15 0.5} {
    drum $top $bottom $h -parent fountain -at [list 0 $y 0]
}
foreach {y radius} {1.9 1.55 3.1 0.8} { drum $radius $radius 0.02 -parent fountain -at [list 0 $y 0] -color #5cb6d6 }
CreateSphere 0.2 -parent fountain -at {0 3.75 0} -color gold
for {set i 0} {$i < 48} {incr i} {
    set angle [expr {$i % 12 * 30}]
    set drop [CreateSphere 0.055 -at [around 1.6 $angle 1.95] -color #e4f6ff -unlit 1]
    set path [list [around 2.1 $angle 2.15] [around 2.6 $angle 1.6] [around 2.95 $angle 0.4]]
    after [expr {$i / 12 * 300}] [list MoveObjectAlong $drop $path -over 1.2 -ease linear -repeat forever -face 0]
}

on mouseup -object fountain {user} {
    set coin [drum 0.1 0.1 0.02 -at [around 2.4 [between -40 40] 2.5] -color gold -lifetime 20]
    Tell $user "You make a wish. That is coin number [incr coins]."
    LiftObject $coin -2.04 -over 0.6 -ease quad-in
}

# --- Houses on three sides.
proc window {house x y} {
    block 1.2 1.6 0.1 -parent $house -at [list $x $y 3] -color ivory
    block 0.96 1.36 0.14 -parent $house -at [list $x [expr {$y + 0.12}] 3] -color #46657f -specular white
}
proc house {width floors color args} {
    set height [expr {$floors * 3 + 0.6}]
    set house [block $width $height 6 -color $color -solid 1 {*}$args]
    CreatePyramid 1 1 -parent $house -at [list 0 $height 0] -scale [list [expr {$width + 0.8}] 2.6 6.8] -color #a9523a
    block 1.3 2.3 0.16 -parent $house -at {0 0 3} -color #5d4030
    for {set floor 0} {$floor < $floors} {incr floor} {
        foreach x [expr {$floor ? {-2.2 0 2.2} : {-2.2 2.2}}] { window $house $x [expr {$floor * 3 + 0.9}] }
    }
    return $house
}
set colors {#e9b872 #d98b73 #f1e3c4 #9db9b0 #e5a3a0 #c9d3e0 #eccf8d}
set count 0
foreach {x z yaw} {
    -25.5 -15 90  -25.5 -7.5 90  -25.5 0 90  -25.5 12 90  25.5 -15 -90  25.5 -7.5 -90  25.5 0 -90  25.5 12 -90
    -19.5 -25.5 0  -12 -25.5 0  12 -25.5 0  19.5 -25.5 0
} {
    house 7.2 [expr {2 + $count % 3 % 2}] [lindex $colors [expr {[incr count] % 7}]] -at [list $x 0 $z] -yaw $yaw
}

# --- The town hall, on a terrace with steps in front and a ramp at the side.
CreateGroup -name terrace -color $stone -solid 1
block 16 1.2 14 -parent terrace -at {0 0 -21}
for {set i 1} {$i < 6} {incr i} {
    block 9 [expr {1.2 - $i * 0.2}] 0.5 -parent terrace -at [list 0 0 [expr {$i * 0.5 - 14.25}]] \
        -color [expr {$i % 2 ? "#b39c80" : "#c7b498"}]
}
CreateMesh {{8 0 -14} {16 0 -14} {8 1.2 -14} {8 0 -17} {16 0 -17} {8 1.2 -17}} {{0 1 2} {5 4 3} {2 1 4 5}} \
    -parent terrace -specular black
set hall [house 15 2 #f3e6cc -at {0 1.2 -25}]
foreach x {-5.5 5.5} { foreach y {0.9 3.9} { window $hall $x $y } }
set tower [block 3.6 7 3.6 -parent $hall -at {0 6.6 1.1}]
CreatePyramid 4.4 3.6 -parent $tower -at {0 7 0} -color #5e9c8a
CreateDisc 0 1.25 -parent $tower -at {0 4.8 1.82} -color #3b4a5a
CreateDisc 0 1.1 -parent $tower -at {0 4.8 1.84} -color white
foreach {length roll} {0.95 -60 0.65 55} { block 0.1 $length 0.04 -parent $tower -at {0 4.8 1.88} -roll $roll -color #222 }

CreateGroup -name belfry -at {-5.8 1.2 -16} -color #5d4030 -solid 1
foreach x {-0.8 0.8} { block 0.18 2.6 0.18 -parent belfry -at [list $x 0 0] }
block 2.1 0.18 0.24 -parent belfry -at {0 2.6 0}
drum 0.22 0.5 0.7 -name bell -parent belfry -at {0 2.6 0} -center {0 -0.75 0} -color goldenrod -specular white

on mouseup -object bell {
    if {[IsMoving bell]} return
    PlaySound chime.ogg -parent bell -range 120
    foreach pitch {30 -22 12 0} { AnimateObject bell -pitch $pitch -over 0.35 }
}

# --- Lamps, benches and trees.
foreach angle {45 135 225 315} {
    set lamp [drum 0.05 0.1 3.4 -at [around 9 $angle] -color #2f3a3a -solid 1]
    drum 0.12 0.2 0.5 -parent $lamp
    CreateSphere 0.26 -parent $lamp -at {0 3.6 0} -color #fff3c9 -unlit 1
    drum 0 0.3 0.22 -parent $lamp -at {0 3.78 0}
}
foreach angle {70 110 250 290} {
    set bench [CreateGroup -at [around 9.5 $angle] -yaw [expr {$angle + 180}] -color #9a6a3f -solid 1]
    block 2 0.08 0.55 -parent $bench -at {0 0.42 0}
    block 2 0.4 0.07 -parent $bench -at {0 0.6 -0.27} -pitch -10
    foreach x {-0.8 0.8} { block 0.08 0.62 0.5 -parent $bench -at [list $x 0 -0.03] -color #2f3a3a }
}
proc tree {at size} {
    set tree [CreateGroup -at $at -scale $size -yaw [between 0 360] -specular black \
        -color [list [between 0.3 0.42] [between 0.54 0.62] 0.25]]
    drum 0.16 0.28 3 -parent $tree -color #6b4a2f -solid 1
    foreach {radius at} {1.6 {0 4 0} 1.15 {1.1 3.3 0.3} 1.2 {-0.8 3.4 0.8} 1.1 {-0.3 3.4 -1.1}} {
        CreateSphere $radius -parent $tree -at $at
    }
}
foreach x {-15 15} {
    foreach z {-8 3 14} {
        drum 1.2 1.3 0.3 -at [list $x 0 $z] -color $stone -solid 1
        drum 1.05 1.05 0.32 -at [list $x 0 $z] -color #6f9448
        tree [list $x 0 $z] [between 1 1.2]
    }
}
for {set angle 12} {$angle < 350} {incr angle 7} { tree [around [between 48 75] $angle] [between 1.3 2.2] }

# --- The guest book: each guest's latest line, by their id.
CreateGroup -name book -at {5 0 9.5} -yaw -25 -color #5d4030 -solid 1
foreach x {-1.25 1.25} { block 0.12 2.5 0.12 -parent book -at [list $x 0 0] }
block 2.5 1.6 0.06 -parent book -at {0 0.8 0} -color #28433a
block 2.9 0.1 0.45 -parent book -at {0 2.5 0} -color #a9523a
CreateText "Guest book" -parent book -at {0 2.2 0.05} -size 0.22 -billboard 0 -font "serif bold" -color gold -outline 0
CreateText "" -name page -parent book -at {0 1.45 0.05} -size 0.125 -color white -billboard 0 -outline 0

Watch guests {
    set lines [lmap {user line} [lrange $guests end-11 end] {string range "[UserName $user]: $line" 0 35}]
    SetObject book/page -text [join [list {*}$lines "Click to sign"] \n]
}
on mouseup -object book {user} {
    set line [string trim [string range [Ask $user "What would you like to write?"] 0 59]]
    if {$line eq ""} return
    dict unset guests $user
    dict set guests $user $line
    set guests [lrange $guests end-1999 end]
}

# --- The guide strolls round the fountain, and stops for whoever needs help.
CreateAvatar -name guide -look 4 -label Guide -at [around 7 -25] -yaw 60
set conversations 0
set answers {
    build|make  "Build anywhere you like; there is most room in the meadow behind you. What you build is kept."
    book|sign   "The guest book is the green board by the fountain. Click it to sign."
    bell|hall   "The bell is on the terrace, up the steps or the ramp. Click it, and everyone will hear."
    fountain|wish|coin "Click the fountain to toss in a coin and make a wish."
    who|people  "Type /who to see who is here, and /help for the rest."
}

proc stroll {} {
    lassign [GetObjectPosition guide] x - z
    set angle [expr {atan2($x, $z) * 45 / atan(1)}]
    PatrolObject guide [lmap step {1 2 3 4 5 6 7 8 9 10 11 12} {around 7 [expr {$angle + $step * 30}]}] -speed 1.1
}
proc speak {user text} {
    Tell $user "Guide: $text"
    if {[UserAvatar $user] eq ""} return
    set mine [incr ::conversations]
    StopMotion guide
    ObjectTrackObject guide [UserAvatar $user] level
    Wait 4
    if {$mine != $::conversations} return
    ObjectReleaseObject guide
    stroll
}
proc answer {user question} {
    dict for {pattern text} $::answers { if {[regexp -nocase $pattern $question]} { return [speak $user $text] } }
    speak $user "I can tell you about building, the guest book, the bell and the fountain."
}

stroll
on userjoin {user} {
    set again [expr {[dict exists $guests $user] ? " back" : ""}]
    speak $user "Welcome$again, [UserName $user]! Click me, or say \"guide\" with your question."
}
on chat {user text} { if {[string match -nocase *guide* $text]} { answer $user $text } }
on mouseup -object guide {user} {
    set question [Ask $user "What shall I tell you about?" \
        -choices {Building "The guest book" "The bell" "The fountain" People}]
    if {$question ne ""} { answer $user $question }
}

# For a picture or a film; walkers have their own view.
SetCameraPosition -2.5 3.4 23.5
CameraPointAt 0.8 2.4 0
