# One short visit, which leaves the world as it found it.
proc anywhere {} { expr {(rand() < 0.5 ? -1 : 1) * (3 + 15 * rand())} }

Say "Hello, [expr {rand()}]"
Say /who
foreach what {cube sign tree} {
    Build $what -at [list [anywhere] 0 [anywhere]] -tag [expr {int(rand() * 1e9)}] -color [list [expr {rand()}] 0.5 0.5]
}
foreach tool {raise clear} { Dig $tool [expr {50 + [anywhere]}] [anywhere] -radius 3 }
WalkTo [expr {4 * rand()}] [expr {4 * rand()}]
foreach - [lrepeat 5 {}] UndoEdit
Say Goodbye
puts left
