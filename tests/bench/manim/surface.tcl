# The film of surface.py: a quarter turn round a surface of 32 by 32 cells, which then becomes a bowl.
SetStage -background black
CreateAxes -name axes -x {-3 3 1} -y {-3 3 1} -z {-1 1 1}
PlotFunction axes {sin($x) * cos($y)} -name hills -samples 33 -grid 32 -color #29abca
FrameObjects axes -from {1 0.66 1} -margin 0
OrbitObject camera axes -period 8 -over 2
AnimateObject hills -formula {0.12 * ($x**2 + $y**2) - 1} -over 2
StopMovie
