# The objects that the reference's examples speak of. The files are those of lib/assets.
proc cast {} {
    ClearWorld
    CreateCube 1 1 1 -name turret -parent [CreateCube 3 1 5 -name tank]
    CreateSphere 1 -name ball -at {0 0 9}
    CreateCube 1 1 1 -tag tree
    HingeObject [CreateCube 1 1 1 -name crate -at {9 0 0} -mass 1]
    AddPositionalLight 0 5 0 1 -name lamp
    LoadModel robot.gltf -name robot
    CreateRoom 4 3 4 -at {0 0 2}
    CreateDoor 1 2 -name door -at {0 0 4}
    PlotPoints [CreateAxes -name graph] {} -name dots
    foreach score {intro finale 1} { catch {DeleteScore $score} }
    AddMarker [CreateScore intro] 4 end
}
