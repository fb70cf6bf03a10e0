# A narrated film for a class: what a derivative is. docs/explaining/narrated-film.md builds it step by step.
#   troupe render derivative -o derivative.mp4      troupe run derivative
SetStage -title "The derivative" -background #10141f
CreateAxes -name axes -anchor center -at {0 0.2 0} -box {14 5} -x {0 6.2832 1.5708} -y {-1.5 1.5 0.5}
PlotFunction axes {sin($x)} -name curve -tag first -label height -color deepskyblue -width 0.07 -drawn 0
CreateFormula {y = \sin x} -name law -tag first -anchor top -size 0.55 -drawn 0

AnimateObject @first -drawn 1 -over 2 -wait 0
Caption "Here is the sine curve. How steep is it?" -voice en

# The chord and its two points follow a and h.
lassign {0.8 1.6} a h
PlotFunction axes {sin($a) + ($x - $a) * (sin($a + $h) - sin($a)) / $h} -name chord -tag chord -color gold -drawn 0
PlotPoints axes {} -name ends -tag chord -color white
proc markEnds {} {
    ClearPlot ends
    foreach x [list $::a [expr {$::a + $::h}]] { AddPlotPoint ends $x [expr {sin($x)}] }
}
Watch a markEnds
Watch h markEnds

AnimateObject chord -drawn 1 -over 1.5 -wait 0
AnimateObject law -text {\text{slope} = \frac{\sin(x + h) - \sin x}{h}} -over 1.5 -wait 0
Caption "Join two points. The slope is the rise divided by the run." -voice en
Wait 0.5

AnimateVariable h 0.001 -over 4 -wait 0
AnimateObject law -text {\text{slope} = \lim_{h \to 0} \frac{\sin(x + h) - \sin x}{h}} -over 1.5 -wait 0
Caption "Slide them together, and the line just touches the curve." -voice en
Wait 1

AnimateVariable a 0 -over 1
PlotPoints axes {} -name slopes -label slope -as line -color tomato -width 0.07
Watch a { AddPlotPoint slopes $a [expr {(sin($a + $h) - sin($a)) / $h}] }
DoTogether {
    AnimateVariable a 6.28 -over 7 -ease linear
} {
    Caption "Now ride along, and plot the slope as you go." -voice en
    Caption "It is zero at each peak and each trough." -voice en
}

AnimateObject @chord -opacity 0 -over 1 -wait 0
AnimateObject law -text {\frac{d}{dx} {\color{deepskyblue} \sin x} = {\color{tomato} \cos x}} -over 1.5 -wait 0
Caption "That curve is the cosine: the derivative of the sine." -voice en
Wait 2
