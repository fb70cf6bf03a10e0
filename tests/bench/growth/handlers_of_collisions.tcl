# N collide handlers, each between the floor and a tag of its own.
# N: 3000
# Options: --frames 5
lassign $argv count
CreateCube [expr {4 * $count}] 1 4 -name floor
for {set i 0} {$i < $count} {incr i} {
    CreateCube 1 1 1 -tag t$i -at [list [expr {2 * $i - $count}] 1.1 0] -velocity {0 -3 0}
    on collide -object floor -with @t$i { incr ::heard }
}
