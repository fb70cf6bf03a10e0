# N bodies made at one point above a floor, for 30 frames.
# N: 200
# Options: --frames 30
lassign $argv count
CreateCube 100 1 100 -at {0 -0.5 0} -solid 1
for {set i 0} {$i < $count} {incr i} { CreateCube 0.5 0.5 0.5 -at {0 1 0} -mass 1 }
