# Runs each script in growth/ at a size N and at 10N, and compares the processor time, less that of an empty script.
#   usage: tclsh growth.tcl BUILD ?PATTERN?        env: ROUNDS (5)
# The pattern `growth` runs them all, and `growth/handler` those whose names start so.
#
# A script's first line is a comment that says what it measures, and a line `# N: 1000` gives its size. A line
# `# Options: --data kept.world` adds to its command line. It is run as `troupe run SCRIPT --headless -- SIZE` in an
# empty folder, and must end by itself.
set here [file dirname [file normalize [info script]]]
source $here/rounds.tcl
lassign $argv build pattern
set troupe [file normalize $build/troupe]
set scratch [file normalize $build/growth]
set scripts [lmap path [lsort [glob -directory $here/growth *.tcl]] {
    if {![string match *$pattern* growth/[file tail $path]]} continue
    set path
}]
if {$scripts eq {}} exit

# What follows the prefix on the first of the script's lines that starts with it.
proc heading {script prefix} {
    set file [open $script]
    set line [lsearch -inline [split [read $file] \n] $prefix*]
    close $file
    string range $line [string length $prefix] end
}

# User and system time. Bash gives them to the millisecond, and time(1) only to ten.
proc processorMilliseconds {script size} {
    file mkdir $::scratch
    try {
        set output [exec env -C $::scratch LC_ALL=C bash -c {TIMEFORMAT="%3U %3S"; time "$@"} bash \
            $::troupe run $script --headless {*}[heading $script "# Options: "] -- $size 2>@1]
    } finally {
        file delete -force $::scratch
    }
    lassign [lindex [split $output \n] end] user system
    expr {($user + $system) * 1e3}
}

for {set round 0} {$round < $rounds} {incr round} {
    set startUp [median [lmap try {1 2 3} {processorMilliseconds $here/../../lib/blank.tcl 0}]]
    foreach script $scripts {
        set size [heading $script "# N: "]
        lassign [lmap n [list $size [expr {10 * $size}]] {
            expr {max([processorMilliseconds $script $n] - $startUp, 1)}
        }] small large
        lappend runs($script) [list small $small large $large ratio [expr {double($large) / $small}]]
    }
}

puts "\n| Case | N | At N, ms | At 10N, ms | Ratio |\n|---|--:|--:|--:|--:|"
foreach script $scripts {
    puts [format "| %s | %d | %.0f | %.0f | %.1f |" [string trimright [heading $script "# "] .] [heading $script "# N: "] \
        {*}[lmap name {small large ratio} {median [figures $script $name]}]]
}
