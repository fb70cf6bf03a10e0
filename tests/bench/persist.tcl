# What one change a frame to a large Persist variable costs a host, in processor time and in bytes written, at two sizes.
#   usage: tclsh persist.tcl BUILD ?PATTERN?        env: ROUNDS (5)
source [file join [file dirname [info script]] rounds.tcl]
lassign $argv folder pattern
if {![string match *$pattern* persist]} exit
set env(TROUPE_BUILD) [file normalize $folder]
set argv {}
source [file join [file dirname [file normalize [info script]]] .. support hosting.tcl]

set sizes {10000 100000}
set frames 600
# Each has a declaration, what fills element i, and what is done in each frame with a random i.
set cases {
    "A dict, unchanged" {{Persist v {}} {dict set v k$i 0} {}}
    "A list, unchanged" {{Persist v {}} {lappend v k$i} {}}
    "An array, unchanged" {{Persist v {} -array 1} {set v(k$i) 0} {}}
    "A dict" {{Persist v {}} {dict set v k$i 0} {dict incr v k$i}}
    "A dict with a Watch" {{Persist v {}; Watch v {}} {dict set v k$i 0} {dict incr v k$i}}
    "A dict in a dict" {{Persist v {}} {dict set v users k$i coins 0} {dict set v users k$i coins [GetFrame]}}
    "An array" {{Persist v {} -array 1} {set v(k$i) 0} {incr v(k$i)}}
    "A list, appended to" {{Persist v {}} {lappend v k$i} {lappend v k$i}}
    "A list, set" {{Persist v {}} {lappend v k$i} {lset v $i [GetFrame]}}
}

# Nanoseconds on a processor, of all its threads; and bytes given to write().
proc usageOf {process} {
    regexp {wchar: (\d+)} [readFile /proc/$process/io] -> bytes
    list [tcl::mathop::+ {*}[lmap path [glob /proc/$process/task/*/schedstat] {lindex [readFile $path] 0}]] $bytes
}

proc measure {case size} {
    lassign [dict get $::cases $case] declaration filling change
    set host [hostScript [string map [list DECLARATION $declaration FILLING $filling CHANGE $change SIZE $size] {
        DECLARATION
        for {set i 0} {$i < SIZE} {incr i} { FILLING }
        SetTempo 600
        on enterframe { set i [expr {int(rand() * SIZE)}]; CHANGE; if {[GetFrame] % 100 == 0} { puts [GetFrame] } }
    }]]
    # The first frames store the whole value.
    await [dict get $host pipe] 500 120
    lassign [usageOf [worldProcess $host]] time bytes
    await [dict get $host pipe] [expr {500 + $::frames}] 120
    lassign [usageOf [worldProcess $host]] timeAfter bytesAfter
    haltAll
    lappend ::runs($case,$size) [list time [expr {($timeAfter - $time) / 1e3 / $::frames}] \
        bytes [expr {double($bytesAfter - $bytes) / $::frames}]]
}

try {
    for {set round 0} {$round < $rounds} {incr round} {
        foreach case [dict keys $cases] { foreach size $sizes { measure $case $size } }
    }
    lassign $sizes small large
    puts "\n| Persist, at tempo 600 | µs a frame at $small | at $large | Bytes a frame at $small | at $large |"
    puts "|---|--:|--:|--:|--:|"
    foreach case [dict keys $cases] {
        puts [format "| %s | %.0f | %.0f | %.0f | %.0f |" $case \
            {*}[lmap name {time time bytes bytes} size [concat $sizes $sizes] {median [figures $case,$size $name]}]]
    }
} finally {
    haltAll
    cd /
    file delete -force $scratch
}
