# Rain, then mist, then snow, seen from a shelter in which nothing falls.
set sky [CreateSky -hour 15 -rain 0.7 -wind {3 0 1}]
CreateCube 4000 1 4000 -at {0 -0.5 0} -color darkolivegreen
CreateCube 5 0.15 5 -at {-1.5 3 0} -color sienna
foreach x {-3.8 0.8} { CreateCube 0.15 3 0.15 -at [list $x 1.5 -2.3] -color sienna }
for {set i 1} {$i <= 24} {incr i} {
    CreateCylinder 0 2 9 -pitch -90 -color darkgreen -at [list [expr {sin($i * 2.4) * ($i * 4 + 8)}] 0 [expr {-12 - $i * 7}]]
}
SetCameraPosition 0 1.6 2
CameraPointAt 1 2 -10

while 1 {
    Wait 4
    AnimateObject $sky -rain 0 -fog 0.45 -over 4
    Wait 3
    AnimateObject $sky -fog 0 -snow 0.7 -over 4
    Wait 4
    AnimateObject $sky -snow 0 -rain 0.7 -over 4
}
