# A lesson to try for yourself: the ripples from two sources add up, and cancel. docs/explaining/live-lesson.md builds it.
#   troupe run ripples      troupe export ripples --live -o ripples.html
SetStage -title "Two sources" -background #f6f3ec -fit contain
lassign {1.6 3 0 1 0} wavelength gap delay running time

CreateAxes -name pond -x {-4 4 2} -y {0 8 2} -z {-2 2 2} -box {8 8 1.2} -titles {"across (cm)" "away (cm)" height}
PlotFunction pond {
    cos(6.2832 * (hypot($x + $gap / 2.0, $y) / $wavelength - $time)) +
    cos(6.2832 * (hypot($x - $gap / 2.0, $y) / $wavelength - $time + $delay / 360.0))
} -colormap coolwarm -samples 64
SetObject camera -fov 30
FrameObjects pond -from {0.15 1.1 1.2} -margin 0.08

CreateSlider wavelength 1 3 -step 0.05 -unit cm -label Wavelength
CreateSlider gap 0 6 -step 0.1 -unit cm -label "Gap between sources"
CreateSlider delay 0 360 -step 5 -unit ° -label "Delay of the right one"
CreateToggle running -label Moving
on enterframe {dt} {
    if {$running} { set time [expr {$time + $dt / 2}] }
}

CreateSphere 0.16 -name left -color #27384a
CreateSphere 0.16 -name right -color #27384a
Watch gap {
    SetObject left -at [GetAxesPoint pond [expr {-$gap / 2.0}] 0 2]
    SetObject right -at [GetAxesPoint pond [expr {$gap / 2.0}] 0 2]
}

CreateFormula {z = \cos(k r_1 - \omega t) + \cos(k r_2 - \omega t + \varphi)} -anchor topleft -color #27384a -outline 0
CreateAxes -name shore -anchor topright -box {3.6 1.5} -x {-4 4 2} -y {0 2 1} -titles {"along the far edge (cm)" amplitude}
PlotFunction shore {
    2 * abs(cos(3.1416 * ((hypot($x - $gap / 2.0, 8) - hypot($x + $gap / 2.0, 8)) / $wavelength + $delay / 360.0)))
} -color tomato
