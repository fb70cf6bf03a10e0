# A score with N markers in no order, and a cue at each, played through.
# N: 5000
lassign $argv count
CreateScore show
for {set i 0} {$i < $count} {incr i} { AddMarker show [expr {rand()}] marker$i }
for {set i 0} {$i < $count} {incr i} { AddCue show marker$i {} }
PlayScore show
