# A surface that follows a slider, which moves in every frame. env: FRAMES to measure, SHOT to save the last.
#   troupe run surface.tcl --headless --draw --quality low --size 640x360 -- SAMPLES ?still?
# With `still` the slider stays put and the camera moves, so every pixel is drawn again but nothing is sampled.
source [file join [file dirname [info script]] common.tcl]
lassign $argv samples motion

set began [clock microseconds]
CreateSlider k 0 3 -value 1 -name slider
CreateAxes -name axes -x {-3 3} -y {-3 3} -z {-1 1}
PlotFunction axes {sin($k * $x) * cos($y) * exp(-($x**2 + $y**2) / 20)} -samples $samples -colormap viridis
FrameObjects axes -from {1 0.9 1.4}
set buildSeconds [expr {([clock microseconds] - $began) / 1e6}]

on enterframe {time} {
    if {$motion eq "still"} { LiftObject camera 0.001 } else { SetObject slider -value [expr {1.5 + sin($time)}] }
    lap
}
