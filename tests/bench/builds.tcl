# Compares this build's processor time for a frame with another build's. Each plays its own copy of the scenes.
#   usage: tclsh builds.tcl BUILD OTHER_BUILD        env: SCENES (plaza), SIZE (1280x720), ROUNDS (5), FRAMES (30)
source [file join [file dirname [file normalize [info script]]] rounds.tcl]
lassign $argv build other
foreach {name value} {SCENES plaza SIZE 1280x720 FRAMES 30} {
    if {![info exists env($name)]} { set env($name) $value }
}

proc secondsFor {build scene quality frames} {
    set output [exec time -f {seconds %U %S} $build/troupe run $scene --headless --draw --quality $quality \
        --size $::env(SIZE) --frames $frames 2>@1]
    regexp {seconds (\S+) (\S+)$} $output -> user system
    expr {$user + $system}
}

# A short run is taken from a long one, which leaves out starting up.
proc measure {build scene quality} {
    set short [secondsFor $build $scene $quality 2]
    set long [secondsFor $build $scene $quality [expr {2 + $::env(FRAMES)}]]
    dict create frame_ms [expr {1000 * ($long - $short) / $::env(FRAMES)}]
}

set comparisons {}
foreach scene $env(SCENES) {
    foreach quality {low high} {
        set cases [dict create "$scene $quality, this build" $build "$scene $quality, the other" $other]
        lappend comparisons {*}[dict keys $cases]
        # Mesa keeps compiled shaders on disk, so only a first run pays for them.
        dict for {case path} $cases { secondsFor $path $scene $quality 2 }
        for {set round 0} {$round < $rounds} {incr round} {
            dict for {case path} $cases { lappend runs($case) [measure $path $scene $quality] }
        }
    }
}

puts "| Case | Processor time for a frame, ms |\n|---|--:|"
foreach case $comparisons { puts [format "| %s | %.1f |" $case [median [figures $case frame_ms]]] }
printRatios "Processor time" frame_ms $comparisons
