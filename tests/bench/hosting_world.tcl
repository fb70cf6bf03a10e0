# A floor with scattered boxes, over which visitors are spread as they come. Those named Packed share a small square.
lassign $argv side sight packedSide
SetWorld -capacity 4000 -sight $sight

proc within {side height} { list [expr {(rand() - 0.5) * $side}] $height [expr {(rand() - 0.5) * $side}] }

CreateCube [expr {$side + 40}] 1 [expr {$side + 40}] -at {0 -0.5 0} -solid 1 -color darkseagreen
for {set i 0} {$i < 300} {incr i} {
    CreateCube 2 2 2 -at [within $side 1] -yaw [expr {90 * rand()}] -solid 1 -color peru
}

on userjoin {user} {
    TeleportUser $user [within [expr {[string match Packed* [UserName $user]] ? $packedSide : $side}] 2]
}
