# Adding vectors, as a talk: click, or press Space or Right, for each step. Rendered, it is a film.
SetStage -background #dfe8f2
SetCameraPosition 0 1.5 7
CameraPointAt 0 1.2 0

set start {-2.5 0 0}
set a {4 0.5 0}
set b {1 2.5 0}
array set share {a 0 b 0}

CreateSphere 0.15 -at $start -color gray
CreateSphere 0.25 -name ball -color tomato -trail 60
Watch share { SetObject ball -at [Vector {$start + $share(a) * $a + $share(b) * $b}] }

Caption "Click to go along a, then b." -wait 0
WaitForClick -or 0.5
AnimateVariable share(a) 1
WaitForClick
AnimateVariable share(b) 1
WaitForClick
Caption "The straight way back is [format %.1f [Vector {length($a + $b)}]] metres." -wait 0
DoTogether { AnimateVariable share(a) 0 -over 2 } { AnimateVariable share(b) 0 -over 2 }
