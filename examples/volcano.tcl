# Land from an elevation file, at its true size in metres. Try a USGS DEM, an SRTM tile or a GeoTIFF in its place.
LoadTerrain volcano.asc -snowline 800
CreateSky -hour 16.5 -haze 0.15

SetObject camera -far 30000 -fov 45 -at {1400 1250 3000}
OrbitObject camera [list 0 [GetGroundHeight 0 0] 0] -period 60
