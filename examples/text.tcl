# Words in the world, on the screen, as labels and as captions.
SetStage -background #8fb0cc
CreateCube 16 0.2 10 -at {0 -0.1 0} -color #7c9a5e
SetCameraPosition 0 3 8
CameraPointAt 0 1.3 0

CreateText "Hello · こんにちは · 안녕 · مرحبا · नमस्ते 🌍🎉" -at {0 4 -2} -size 0.6

# A flat sign turns with whatever it is a part of.
CreateCube 3.4 1.9 0.1 -name board -at {-3.8 1.5 -1} -yaw 30 -color #23402f
CreateCube 0.15 0.6 0.1 -parent board -at {0 -1.25 0} -color sienna
CreateText "A sign wraps its words at any width you like." -parent board -at {0 0 0.05} \
    -billboard 0 -wrap 3 -size 0.36 -font "serif italic" -color ivory -outline 0

CreateGroup -name ring -at {2 0.5 0}
foreach color {tomato gold orchid} place {{1.6 0 0} {-0.8 0 1.4} {-0.8 0 -1.4}} {
    CreateSphere 0.5 -parent ring -at $place -color $color -label [string totitle $color]
}

CreateText "Text" -anchor topleft -font bold -size 0.7
CreateText "" -name clock -anchor topright -size 0.35 -backdrop #00000090
CreateImage leaf.png -anchor bottomright -size 1.5

on enterframe {time} {
    TurnObject ring 0.5
    SetObject clock -text [format "%.1f s" $time]
}
Caption "Labels keep their size, and keep out of each other's way."
Caption "A caption stays long enough to be read, and wraps when it has more to say than one line can hold."
