# Reads docs/limits.md, so that a test tries the very figure that the manual gives. Source it after common.tcl.

# Each row's name, and what its second column says.
foreach {- what cell} [regexp -all -inline -line {^\| (.*?) \| (.*?) \| .*? \|$} [readFile $root/docs/limits.md]] {
    if {$what ne "What"} { lappend statedLimits $what $cell }
}

# For each figure in the text, its value as written and then in bytes, metres or seconds.
proc figuresIn {text} {
    set powers [string map {\u2070 ^0 \u00b9 ^1 \u00b2 ^2 \u2077 ^7 \u2079 ^9} $text]
    set plain [regsub -all {(\^\d)\^|(\d),(?=\d)} $powers {\1\2}]
    lmap {- number unit} [regexp -all -inline {(\d+(?:[.^]\d+)?) ?(\w*)} $plain] {
        set value [expr [string map {^ **} $number]]
        list $value [expr {$value * [dict get [dict merge [list $unit 1] {kB 1024 MB 1048576 GB 1073741824 km 1000 hours 3600}] $unit]}]
    }
}

# The first figure of the row.
proc limit {what} { lindex [figuresIn [dict get $::statedLimits $what]] 0 1 }

# A file of zeros that takes no room on the disk.
proc hollowFile {path size} {
    set channel [open $path w]
    chan truncate $channel $size
    close $channel
    return $path
}
