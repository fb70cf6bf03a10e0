# CheckCollision of each of N objects against a tag that N others carry.
# N: 5000
lassign $argv count
for {set i 0} {$i < $count} {incr i} {
    set x [expr {$i % 100 * 3}]
    set z [expr {$i / 100 * 3}]
    CreateCube 1 1 1 -at [list $x 0 $z] -tag rock
    lappend ships [CreateCube 1 1 1 -at [list $x [expr {$i % 2 * 3}] $z]]
}
foreach ship $ships { CheckCollision $ship @rock }
