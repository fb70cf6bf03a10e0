# 10,000 segments that do not change, shared among N lines.
#   troupe run lines.tcl --headless --draw --quality low --size 640x360 -- N
source [file join [file dirname [info script]] common.tcl]
set count [lindex $argv 0]
proc place {i} { list [expr {$i / 2500.0 * cos($i / 50.0)}] [expr {$i / 2500.0 * sin($i / 50.0)}] 0 }
for {set line 0} {$line < $count} {incr line} {
    set points {}
    for {set i [expr {$line * 10000 / $count}]} {$i <= ($line + 1) * 10000 / $count} {incr i} { lappend points [place $i] }
    CreateLine $points
}
grid 1 1
SetCameraPosition 0 0 8
on enterframe lap
