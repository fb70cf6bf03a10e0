# Points added to a plot one by one.
# N: 100000
set plot [PlotPoints [CreateAxes] {} -as line]
for {set i 0} {$i < [lindex $argv 0]} {incr i} { AddPlotPoint $plot $i [expr {sin($i)}] }
StopMovie
