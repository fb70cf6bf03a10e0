# CheckCollision of two chains of N parts that lie side by side.
# N: 20000
lassign $argv count
set tip [set root [CreateCube 1 1 1]]
for {set i 0} {$i < $count} {incr i} { set tip [CreateCube 1 1 1 -parent $tip -at {0 0 1}] }
CheckCollision $root [CloneObject $root -at {0 9 0}]
