# N balls flying about at one density, any of which may hit any other.
#   troupe run collide.tcl --headless -- N ?0?      (0: with no handler, to show the cost of flight alone)
source [file join [file dirname [info script]] common.tcl]
lassign [concat $argv 1] count collides
set hits 0
proc spread {width} { lmap axis {x y z} {expr {(rand() - 0.5) * $width}} }

set began [clock microseconds]
for {set i 0} {$i < $count} {incr i} {
    CreateSphere 0.5 -tag ball -at [spread [expr {5 * $count ** (1 / 3.0)}]] -velocity [spread 10]
}
set buildSeconds [expr {([clock microseconds] - $began) / 1e6}]
if {$collides} { on collide -object @ball -with @ball { incr hits } }
on enterframe lap
