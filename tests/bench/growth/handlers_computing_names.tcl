# 100 frame handlers that use upvar and eval, among N globals that come and go.
# N: 200
# Options: --frames 300
lassign $argv count
for {set i 0} {$i < $count} {incr i} { set global$i $i }
proc bump {name} { upvar 1 $name value; incr value }
on enterframe {frame} { set ::passing$frame 1; unset -nocomplain ::passing[expr {$frame - 1}] }
for {set i 0} {$i < 100} {incr i} { on enterframe { bump global$i; eval {incr global0} } }
