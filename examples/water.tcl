# A buoy kept afloat, and rigid bodies that float or sink by their density. Click the water to drop a crate.
CreateSky -hour 16 -wind {3 0 1}
CreateWater -name sea -waves 0.35
SetCameraPosition 0 2.6 9
CameraPointAt 0 0.9 0

CreateCylinder 0.55 0.7 0.6 -name buoy -at {-2.5 0 0} -modelrotation {-90 0 0} -color tomato \
    -afloat 1 -clearance -0.25 -lean 1
CreateCylinder 0.08 0.4 1.5 -parent buoy -at {0 0.6 0} -pitch -90 -color white
CreateSphere 0.16 -parent buoy -at {0 2.2 0} -color gold -unlit 1

# A cubic metre of water weighs 1,000 kg.
proc drop {x z mass color} { CreateCube 1 0.6 1 -at [list $x 1.5 $z] -spin {20 30 10} -mass $mass -color $color }
drop 0 0 150 burlywood
drop 2 -1 450 sienna
drop 3 2 700 slategray

on mousedown -object sea {point} { drop [lindex $point 0] [lindex $point 2] 150 burlywood }
