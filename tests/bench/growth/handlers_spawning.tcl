# 10,000 spawned scripts, 300 cues and 300 turns of a Watch, among N globals.
# N: 200
# Options: --frames 300
lassign $argv count
for {set i 0} {$i < $count} {incr i} { set global$i $i }
Watch global0 { incr global1 }
CreateScore piece
for {set i 0} {$i < 300} {incr i} { AddCue piece [expr {$i / 60.0}] { incr global0 } }
on startmovie { for {set i 0} {$i < 10000} {incr i} { Spawn { incr global2 } } }
PlayScore piece
