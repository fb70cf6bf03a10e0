# What the benchmark drivers share. `runs(case)` holds a dict of figures for each round.
set rounds [expr {[info exists env(ROUNDS)] ? $env(ROUNDS) : 5}]

proc median {values} { lindex [lsort -real $values] [expr {[llength $values] / 2}] }
proc figures {case name} { lmap run $::runs($case) {dict get $run $name} }

# Each ratio or difference is taken within a round.
proc printRatios {title name pairs} { printCompared "$title of | over that of" / $name $pairs }
proc printDifferences {title name pairs} { printCompared "$title of | less that of" - $name $pairs }

proc printCompared {headings operator name pairs} {
    set rows [lmap {first second} $pairs {
        if {![info exists ::runs($first)] || ![info exists ::runs($second)]} continue
        set all [lsort -real [lmap a [figures $first $name] b [figures $second $name] {
            tcl::mathop::$operator [expr {double($a)}] $b
        }]]
        format "| %s | %s | %.2f | %.2f to %.2f |" $first $second [median $all] [lindex $all 0] [lindex $all end]
    }]
    if {$rows ne {}} { puts "\n| $headings | Median | Range |\n|---|---|--:|--:|\n[join $rows \n]" }
}
