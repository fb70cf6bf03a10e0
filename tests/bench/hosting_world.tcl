# A floor with scattered boxes, over which visitors are spread as they come.
lassign $argv side sight
SetWorld -capacity 4000 -sight $sight

proc anywhere {} { expr {(rand() - 0.5) * $::side} }

CreateCube [expr {$side + 40}] 1 [expr {$side + 40}] -at {0 -0.5 0} -solid 1 -color darkseagreen
for {set i 0} {$i < 300} {incr i} {
    CreateCube 2 2 2 -at [list [anywhere] 1 [anywhere]] -yaw [expr {90 * rand()}] -solid 1 -color peru
}

on userjoin {user} { TeleportUser $user [list [anywhere] 2 [anywhere]] }
