# Times opening a 3601 by 3601 SRTM tile, with an empty cache and a full one: as far as `info`, and to a first picture.
#   usage: tclsh terrain_files.tcl BUILD ?PATTERN?        env: ROUNDS (5)
source [file join [file dirname [info script]] rounds.tcl]
lassign $argv build pattern
if {![string match *$pattern* terrain_files]} exit
set scratch [exec mktemp -d]
set env(XDG_CACHE_HOME) $scratch/cache
set env(MESA_SHADER_CACHE_DIR) $scratch/shaders

# Each row is a stretch of one rough profile, a little further along than the last. A square of it is void.
proc writeTile {path side} {
    expr {srand(1)}
    for {set i 0} {$i < 2 * $side} {incr i} {
        lappend profile [expr {int(1500 + 900 * sin($i / 190.0) + 300 * sin($i / 23.0) + 8 * rand())}]
    }
    set profile [binary format S* $profile]
    set file [open $path wb]
    for {set row 0} {$row < $side} {incr row} {
        set first [expr {2 * int(900 + 500 * sin($row / 310.0) + 60 * sin($row / 41.0))}]
        set bytes [string range $profile $first [expr {$first + 2 * $side - 1}]]
        if {$row / 300 == 4} { set bytes [string replace $bytes 2000 2599 [string repeat \x80\0 300]] }
        puts -nonewline $file $bytes
    }
    close $file
}

proc measure {case args} {
    lassign [lindex [split [exec time -f "%e %U %S %M" {*}$args 2>@1] \n] end] seconds user system peak
    lappend ::runs($case) [list seconds $seconds cpu [expr {$user + $system}] peak_kb $peak]
    dict set ::cases $case {}
}

try {
    writeTile [set tile $scratch/N46W123.hgt] 3601
    # A file that was only just written is hashed at every load, in case it changes within one tick of the clock.
    after 3000
    for {set round 1} {$round <= $rounds} {incr round} {
        puts stderr "round $round of $rounds"
        foreach {task words} [list info [list info $tile] picture [list view $tile -o $scratch/a.png --size 640x360]] {
            file delete -force $scratch/cache
            foreach state {cold warm} { measure "$task, $state" $build/troupe {*}$words }
        }
    }
} finally {
    file delete -force $scratch
}

puts "\n| 3601 by 3601 grid | Time, s | Processor, s | Peak, MB |\n|---|--:|--:|--:|"
foreach case [dict keys $cases] {
    puts [format "| %s | %.2f | %.2f | %d |" $case [median [figures $case seconds]] [median [figures $case cpu]] \
        [expr {[median [figures $case peak_kb]] / 1024}]]
}
printRatios Time seconds {"info, cold" "info, warm"  "picture, cold" "picture, warm"}
