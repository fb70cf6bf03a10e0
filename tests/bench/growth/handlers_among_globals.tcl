# 100 frame handlers for 300 frames, among N globals.
# N: 200
# Options: --frames 300
lassign $argv count
for {set i 0} {$i < $count} {incr i} { set global$i $i }
for {set i 0} {$i < 100} {incr i} { on enterframe {} }
