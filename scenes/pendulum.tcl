# A lesson to try for yourself: what makes a pendulum swing faster? It works by mouse, by touch and by keyboard alone.
#   troupe run pendulum      troupe host pendulum
SetStage -size 900x720 -title "The pendulum" -background #f6f3ec -fit contain -orbit 0
SetCameraPosition 0 -1.3 7.2
SetObject camera -fov 35
set planets {Moon 1.62 Mars 3.71 Earth 9.81}
lassign {1.8 Earth 1 1} length planet running arrows
lassign {0.7 0 0 0} angle rate clock radius

CreateSlider length 0.5 2.2 -step 0.1 -unit m -label Length -name length
CreateSlider mass 1 10 -step 1 -unit kg -label Mass -name mass -value 4
CreateChoice planet [dict keys $planets] -label Gravity -name planet
CreateToggle running -label Swinging -name running
CreateToggle arrows -label Arrows -name arrows
CreateButton "Test me" { quiz $user } -name quiz

CreateCube 1.6 0.08 0.3 -at {0 0.06 0} -color #b98a5a
CreateSphere 0.045 -name pivot -color #27384a
CreateSphere 1 -name bob -color tomato -roughness 0.25
CreateLine {pivot bob} -color #27384a -width 0.015
CreateLine {{0 0 0} {0 -2.5 0}} -color #a9b0b8 -width 0.01 -dash 0.06
CreateArrow {0 0 0} {0 -1 0} -name weight -tag arrow -color royalblue -width 0.025
CreateArrow {0 0 0} {1 0 0} -name velocity -tag arrow -color seagreen -width 0.025
CreateText "Drag the ball, and let go" -name period -at {0 0.5 0} -size 0.26 -color #27384a -outline 0
CreateText Weight -tag arrow -anchor bottomleft -color royalblue -outline 0
CreateText Velocity -tag arrow -anchor bottomright -color seagreen -outline 0

Watch mass { SetObject bob -scale [set radius [expr {0.11 * $mass ** (1 / 3.0)}]] }
Watch arrows { SetObject @arrow -visible $arrows }

on drag -object bob {point} {
    lassign $point x y
    lassign [list [expr {max(-1.4, min(1.4, atan2($x, -$y)))}] 0 0] angle rate running
}
on drop -object bob { set running 1 }

# The period is measured, from one crossing of the middle to the next in the same direction.
set crossed ""
on change { set crossed "" }
on drop { set crossed "" }
proc swing {dt} {
    global angle rate clock crossed
    set before $angle
    set rate [expr {$rate - [dict get $::planets $::planet] / $::length * sin($angle) * $dt}]
    set angle [expr {$angle + $rate * $dt}]
    set clock [expr {$clock + $dt}]
    if {$before <= 0 || $angle > 0} return
    set now [expr {$clock - $angle / $rate}]
    if {$crossed ne ""} { SetObject period -text [format "There and back: %.2f s" [expr {$now - $crossed}]] }
    set crossed $now
}

proc draw {} {
    global angle rate length
    set at [Vector {$length * vec(sin($angle), -cos($angle), 0)}]
    set weight [expr {$::mass * [dict get $::planets $::planet]}]
    SetObject bob -at $at
    set bottom [Vector {$at - vec(0, $::radius, 0)}]
    SetObject weight -points [list $bottom [Vector {$bottom - vec(0, $weight / 130, 0)}]]
    SetObject velocity -points [list $at [Vector {$at + 0.25 * $length * $rate * vec(cos($angle), sin($angle), 0)}]]
}
draw
on enterframe {dt} {
    for {set i 0} {$running && $i < 4} {incr i} { swing [expr {$dt / 4}] }
    draw
}

proc quiz {user} {
    set answer [Ask $user "Which change makes it swing faster?" -choices {"A heavier ball" "A shorter string" "Less gravity"}]
    switch $answer {
        "A shorter string" { Tell $user "Right: a quarter of the length takes half the time." }
        "A heavier ball" { Tell $user "Try it: move Mass, and watch the time." }
        "Less gravity" { Tell $user "Try it: choose the Moon, and watch the time." }
    }
}
