# Controls: each is tied to a variable, and Watch shows the variable in the world.
SetStage -background lightsteelblue -fit contain
CreateCube 2 2 2 -name box -yaw 30
SetCameraPosition 0 2 4.5
CameraPointAt 0 0.3 0

lassign {1 tomato Hello} size color words
CreateSlider size 0.5 1.5 -step 0.1 -label Size
CreateChoice color {tomato gold teal} -label Colour
CreateToggle spinning -label Spinning
CreateField words -label Label
CreateButton Shrink { AnimateVariable size 0.5 -over 0.5 }

Watch size { SetObject box -scale $size }
Watch color { SetObject box -color $color }
Watch spinning { SetObject box -spin [list 0 [expr {60 * $spinning}] 0] }
Watch words { SetObject box -label $words }
