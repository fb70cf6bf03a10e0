# A surface that a slider bends, and two of its slices on the screen.
SetStage -background #10141f
set waves 1
CreateSlider waves 0 2 -step 0.05 -anchor topleft

CreateAxes -name space -x {-3 3 1} -y {-3 3 1} -z {-1 1 1} -titles {x y z}
PlotFunction space {sin($waves * $x) * cos($y)} -colormap viridis -grid 12
FrameObjects space -from {1 0.9 1.4}

CreateAxes -name slices -anchor topright -x {-3 3 1} -y {-1 1 1} -box {4.4 1.4} -titles {x z}
PlotFunction slices {sin($waves * $x)} -label "y = 0"
PlotFunction slices {sin($waves * $x) * cos(1)} -label "y = 1" -dash 0.12

OrbitObject camera space -period 40
