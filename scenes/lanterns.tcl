# A shared world: write a wish, and it floats on the lake as a lantern for all who come later.
#   troupe host lanterns
SetStage -size 1280x720 -title Lanterns
Persist wishes {}
CreateTerrain -seed 7
CreateForest
CreateWater -waves 0.04
CreateSky -hour 17.9 -clouds 0.4

# The jetty starts where the land meets the lake.
set shore 0
while {[GetGroundHeight 0 $shore] > 0.5} { incr shore -1 }
ClearTrees 0 $shore 15
CreateGroup -name jetty -at [list 0 0.5 $shore]
CreateCube 3 0.2 14 -parent jetty -at {0 0 -5} -texture boards.png -tile {1 5} -solid 1
SetWorld -spawn [list 0 0.6 [expr {$shore - 7}]] -build nobody

CreateCube 0.5 0.9 0.4 -name desk -parent jetty -at {-1 0.55 -10} -color firebrick -solid 1 -label "Click to make a wish"
CreateCube 0.8 0.05 0.6 -parent desk -at {0 0.5 0} -pitch 20 -color ivory
AddPositionalLight 0 3 [expr {$shore - 8}] 1 -color #ffc98a -range 12 -shadow 1 -softness 0.15

# A bell, which swings on its hinge when it is struck.
CreateCube 0.12 2.6 0.12 -parent jetty -at {1.4 1.3 -11} -color saddlebrown
CreateCube 1 0.12 0.12 -parent jetty -at {1 2.6 -11} -color saddlebrown
CreateCylinder 0.1 0.28 0.45 -name bell -parent jetty -at {0.8 2.05 -11} -pitch -90 -color #e0b050 -metal 1 -roughness 0.35 -mass 5
HingeObject bell -at [list 0.8 3.1 [expr {$shore - 11}]] -axis {0 0 1}
SetHinge bell -speed 0 -torque 0.5
proc ring {} {
    ApplyImpulse bell {6 0 0}
    PlaySound chime.ogg -parent bell -range 80 -speed 0.6
}
on mouseup -object bell ring

# Sets one on the water by the jetty, and lets it drift to its place.
proc launch {words seconds} {
    set index [llength [FindObjects @lantern]]
    set lantern [CreateGroup -tag lantern -data $words -afloat 1 -lean 1 -at [list 0 0 [expr {$::shore - 13}]]]
    CreateCube 0.6 0.1 0.6 -parent $lantern -color saddlebrown
    CreateCube 0.45 0.55 0.45 -parent $lantern -at {0 0.33 0} -glow 1.2 \
        -color [lindex {#ffd27a #ffab6b #ff8f8f #fff0b3} [expr {$index % 4}]]
    # A sunflower's spiral leaves room for each.
    set radius [expr {2.2 * sqrt($index + 1)}]
    set place [list [expr {$radius * sin(2.4 * $index)}] 0 [expr {$::shore - 22 + $radius * cos(2.4 * $index)}]]
    AnimateObject $lantern -at $place -over $seconds -wait 0
    return $lantern
}
foreach words {Peace "A snow day" "Good friends" "A long summer" "A puppy" "To see the sea"} { launch $words 0 }

# One wish each. The handler changes the variable and Watch changes the lake, so a restart needs no code.
set afloat {}
Watch wishes {
    dict for {user wish} $wishes {
        set words "[UserName $user]: $wish"
        if {![dict exists $afloat $user]} { dict set afloat $user [launch $words 8] }
        SetObject [dict get $afloat $user] -data $words -label $words
    }
}
on mouseup -object desk {user} {
    set wish [string range [string trim [Ask $user "What do you wish for?"]] 0 59]
    if {$wish eq ""} return
    dict set wishes $user $wish
    ring
}
on mouseup -object @lantern {user object} { Tell $user [GetObject $object -data] }
on userjoin {user} { Tell $user "Welcome, [UserName $user]. Make a wish at the red desk, or click a lantern to read it." }

SetCameraPosition 3.5 2.8 [expr {$shore - 3}]
CameraPointAt -1 1 [expr {$shore - 20}]
