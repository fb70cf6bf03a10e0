# What the benchmark drivers share. `runs(case)` holds a dict of figures for each round.
set rounds [expr {[info exists env(ROUNDS)] ? $env(ROUNDS) : 5}]

proc median {values} { lindex [lsort -real $values] [expr {[llength $values] / 2}] }
proc figures {case name} { lmap run $::runs($case) {dict get $run $name} }

# Each ratio is taken within a round.
proc printRatios {title name comparisons} {
    puts "\n| $title of | over that of | Median | Range |\n|---|---|--:|--:|"
    foreach {above below} $comparisons {
        if {![info exists ::runs($above)] || ![info exists ::runs($below)]} continue
        set ratios [lsort -real [lmap a [figures $above $name] b [figures $below $name] {expr {double($a) / $b}}]]
        puts [format "| %s | %s | %.2f | %.2f to %.2f |" $above $below [median $ratios] [lindex $ratios 0] \
            [lindex $ratios end]]
    }
}
