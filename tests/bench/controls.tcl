# The processor time that controls and line segments add to a frame in which they do not change, while a ball swings
# in front of them over a floor. env: FRAMES to measure, SHOT to save the last.
#   troupe run controls.tcl --headless --draw --quality low --size 640x360 -- CONTROLS LINES ?orbit?
# The LINES share 10,000 segments. With `orbit` the camera moves too, so every pixel is drawn again.
lassign $argv controls lines motion
set frames [expr {[info exists env(FRAMES)] ? $env(FRAMES) : 120}]

for {set i 0} {$i < $controls} {incr i 5} {
    CreateSlider value($i) 0 10 -unit m
    CreateToggle shown($i)
    CreateChoice planet($i) {Earth Moon Mars}
    CreateField name($i)
    CreateButton "Button $i" {}
}
proc place {i} { list [expr {$i / 2500.0 * cos($i / 50.0)}] [expr {$i / 2500.0 * sin($i / 50.0)}] 0 }
for {set line 0} {$line < $lines} {incr line} {
    set points {}
    for {set i [expr {$line * 10000 / $lines}]} {$i <= ($line + 1) * 10000 / $lines} {incr i} { lappend points [place $i] }
    CreateLine $points
}
CreateCube 20 0.1 10 -at {0 -4.1 0}
CreateSphere 0.3 -name ball -color tomato
SetCameraPosition 0 0 8

# Of all the process's threads, and so of the software driver's too.
proc processorMilliseconds {} {
    set nanoseconds 0
    foreach path [glob /proc/self/task/*/schedstat] {
        set channel [open $path]
        incr nanoseconds [lindex [read $channel] 0]
        close $channel
    }
    expr {$nanoseconds / 1e6}
}

set frame -10
on enterframe {time} {
    SetObjectPosition ball [expr {3 * sin($time)}] [expr {-2 * cos($time)}] 1
    if {$motion eq "orbit"} { SetCameraPosition [expr {sin($time)}] 0 8 }
    if {[incr frame] == 0} { set ::began [processorMilliseconds] }
    if {$frame < $frames} return
    puts [format {{"frame_ms":%.3f}} [expr {([processorMilliseconds] - $::began) / $frames}]]
    if {[info exists ::env(SHOT)]} { Screenshot $::env(SHOT) }
    StopMovie
}
