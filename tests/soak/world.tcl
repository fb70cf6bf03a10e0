# The soak's world: land to dig, things that come and go, and handlers for what visitors do.
SetWorld -build everyone -dig everyone -sight 100
CreateTerrain -seed 7
CreateForest
FlattenGround 0 0 30
ClearTrees 0 0 35
Persist visits 0

CreateCube 1 1 1 -name beacon -at [list 0 [expr {[GetGroundHeight 0 0] + 6}] 0] -color gold

on userjoin {user} { Tell $user "You are visitor [incr visits]" }
on enterframe { TurnObject beacon 1 }
on chat {user} {
    set spark [CreateSphere 0.2 -at [GetObjectPosition beacon]]
    LiftObject $spark 2 -over 0.5
    Wait 0.5
    DeleteObject $spark
}
puts begun
