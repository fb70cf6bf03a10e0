# Music that is the same everywhere, and a ball whose thuds follow it from ear to ear. `-o sound.mp4` keeps both.
SetStage -background #b9d4ea
CreateCube 200 0.2 200 -at {0 -0.1 0} -color #8fae7e
CreateSphere 0.4 -name ball -color tomato
foreach x {-4.6 4.6} { CreateCylinder 0.15 0.25 2 -at [list $x 0 0] -pitch -90 -color gold }
SetCameraPosition 0 2 6
CameraPointAt 0 1 0

PlaySound theme.ogg -loop 1 -volume 0.4

on enterframe {time} {
    SetObjectPosition ball [expr {4 - abs(fmod(2 * $time, 16) - 8)}] [expr {0.4 + 1.6 * abs(sin(acos(-1) * $time))}] 0
}
for {set bounce 1} {$bounce <= 16} {incr bounce} {
    WaitUntil $bounce
    PlaySound thud.wav -parent ball -range 20
    if {$bounce % 4 == 0} { PlaySound chime.ogg -at [GetObjectPosition ball] -range 15 }
}
StopMovie
