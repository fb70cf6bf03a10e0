# The stage of `troupe shell` when it is given no script: empty, and looking at the origin.
SetStage -size 960x540 -background #1d2a4a -title "Troupe shell"
SetCameraPosition 0 3 7
CameraPointAt 0 0 0
