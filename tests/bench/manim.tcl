# Times one film, from the command to the finished MP4, in Troupe and in Manim Community if `manim` is on the PATH.
#   usage: tclsh manim.tcl BUILD ?PATTERN?        env: ROUNDS (5)
set here [file dirname [file normalize [info script]]]
source $here/rounds.tcl
lassign $argv build pattern
if {![string match *$pattern* manim]} exit
set scratch [exec mktemp -d]
set env(PYTHONDONTWRITEBYTECODE) 1

# Each has its usual quality. For Troupe that means antialiasing, per-pixel lighting and labelled ticks.
dict set cases Troupe [list $build/troupe render $here/manim/surface.tcl --size 1280x720 --fps 30 -o $scratch/film.mp4]
if {[auto_execok manim] eq ""} {
    puts stderr "manim is not on the PATH, so only Troupe is timed"
} else {
    dict set cases Manim [list manim render --resolution 1280,720 --fps 30 --disable_caching --progress_bar none \
        --media_dir $scratch -o $scratch/film.mp4 $here/manim/surface.py Hills]
}

proc measure {command} {
    file delete $::scratch/film.mp4
    exec time -f "%e %U %S %M" -o $::scratch/time {*}$command >& $::scratch/log
    lassign [exec cat $::scratch/time] seconds user system peak
    set film [exec ffprobe -v error -count_packets -show_entries stream=width,height,nb_read_packets -of csv=p=0 $::scratch/film.mp4]
    if {$film ne "1280,720,120"} { error "[lindex $command 0] made a film whose width, height and pictures are $film" }
    list seconds $seconds cpu [expr {$user + $system}] peak_kb $peak
}

try {
    for {set round 1} {$round <= $rounds} {incr round} {
        puts stderr "round $round of $rounds"
        dict for {case command} $cases { lappend runs($case) [measure $command] }
    }
} finally {
    file delete -force $scratch
}

puts "\n| Four seconds of a surface, 1280x720 | Time, s | Processor, s | Peak, MB |\n|---|--:|--:|--:|"
foreach case [dict keys $cases] {
    puts [format "| %s | %.2f | %.2f | %d |" $case [median [figures $case seconds]] [median [figures $case cpu]] \
        [expr {[median [figures $case peak_kb]] / 1024}]]
}
printRatios Time seconds {Manim Troupe}
printRatios "Processor time" cpu {Manim Troupe}
