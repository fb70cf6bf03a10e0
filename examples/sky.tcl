# A day in a minute: the sun sets over a lake, the stars come out, and a lamp burns while it is dark.
CreateTerrain
CreateWater
set sky [CreateSky -hour 16.5 -daylength 60 -clouds 0.35 -wind {6 0 2}]
SetObject camera -at {60 14 -160}
CameraPointAt -400 60 -120

set lamp [CreateSphere 0.3 -at {48 12 -156} -color gold -unlit 1 -visible 0]
while 1 {
    SetObject $lamp -visible [expr {[lindex [GetSunDirection] 1] < 0}]
    Wait 0.25
}
