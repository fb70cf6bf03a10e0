# A day in a minute: the sun sets over a lake, the stars come out, and a buoy shines while it is dark.
CreateTerrain
CreateWater
set sky [CreateSky -hour 16.5 -daylength 60 -clouds 0.35 -wind {6 0 2}]
SetObject camera -at {60 4 -160}
CameraPointAt -400 60 -120

set buoy [CreateSphere 0.4 -at {30 0 -150} -afloat 1 -color gold]
while 1 {
    SetObject $buoy -unlit [expr {[lindex [GetSunDirection] 1] < 0}]
    Wait 0.25
}
