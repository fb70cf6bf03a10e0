# N message handlers, each on a line of its own in a file that also has loops.
# N: 5000
lassign $argv count
set path handlers$count.tcl
set file [open $path w]
for {set i 0} {$i < $count} {incr i} { puts $file "on message -name m$i { incr ::heard $i }" }
close $file
source $path
