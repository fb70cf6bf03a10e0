# Loads a CSV file and plots its rows, and then draws them too, at 100,000 rows and at ten times as many.
#   usage: tclsh points.tcl BUILD ?PATTERN?        env: ROUNDS (5)
source [file join [file dirname [info script]] rounds.tcl]
lassign $argv build pattern
if {![string match *$pattern* points]} exit
set scratch [exec mktemp -d]
set env(XDG_CACHE_HOME) $scratch/cache

proc writeTable {path rows} {
    set file [open $path w]
    puts $file height,weight,group
    expr {srand(1)}
    for {set i 0} {$i < $rows} {incr i} {
        set height [expr {140 + 20 * (rand() + rand() + rand())}]
        puts $file [format %.3f,%.3f,%s $height [expr {$height - 120 + 20 * (rand() + rand())}] [lindex {a b c} [expr {$i % 3}]]]
    }
    close $file
}

proc measure {case args} {
    file delete -force $::scratch/cache/troupe
    set began [clock microseconds]
    set peak [lindex [split [exec time -f %M $::build/troupe {*}$args 2>@1] \n] end]
    lappend ::runs($case) [list seconds [expr {([clock microseconds] - $began) / 1e6}] peak_kb $peak]
    dict set ::cases $case {}
}

try {
    writeTable $scratch/100k.csv 100000
    writeTable $scratch/1M.csv 1000000
    set script [open $scratch/plot.tcl w]
    puts $script {
        CreateAxes -name axes -box {8 5}
        PlotPoints axes [LoadTable [lindex $argv 0].csv] -x height -y weight -colorby group
        FrameObjects axes
    }
    close $script
    for {set round 1} {$round <= $rounds} {incr round} {
        puts stderr "round $round of $rounds"
        foreach size {100k 1M} {
            measure "$size, plotted" run $scratch/plot.tcl --headless --frames 1 -- $size
            measure "$size, drawn" render $scratch/plot.tcl --size 640x360 -o $scratch/plot.png -- $size
        }
    }
} finally {
    file delete -force $scratch
}

puts "\n| Rows | Time, s | Peak, MB |\n|---|--:|--:|"
foreach case [dict keys $cases] {
    puts [format "| %s | %.2f | %d |" $case [median [figures $case seconds]] [expr {[median [figures $case peak_kb]] / 1024}]]
}
printRatios Time seconds {"1M, plotted" "100k, plotted"  "1M, drawn" "100k, drawn"}
