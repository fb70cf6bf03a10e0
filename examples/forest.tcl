# A forest of spruce and birch. Click a tree to fell it.
CreateTerrain -seed 1
CreateWater
CreateSky -hour 16 -wind {4 0 1}
set forest [CreateForest -density 220 -birch 0.35]
ClearTrees 0 0 14

SetCameraPosition [list 0 [expr {[GetGroundHeight 0 8] + 1.7}] 8]
