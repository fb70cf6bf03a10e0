# The scenes of swarm.tcl and tween.tcl in Godot 3, with its cheapest lighting. env: SCENE, COUNT, FRAMES (60)
extends SceneTree

const WARM_UP: int = 5
var laps: Array = []
var swarm: Array = []
var build_seconds: float = 0

func add_view() -> void:
	var camera := Camera.new()
	camera.set_perspective(60, 0.5, 1000)
	camera.transform = Transform(Basis(), Vector3(0, 150, 150)).looking_at(Vector3.ZERO, Vector3.UP)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color(0.1, 0.1, 0.15)
	root.add_child(camera)
	var sun := DirectionalLight.new()
	sun.transform = Transform().looking_at(Vector3(-0.4, -0.8, -0.45), Vector3.UP)
	root.add_child(sun)

func cube() -> CubeMesh:
	var paint := SpatialMaterial.new()
	paint.albedo_color = Color(0.8, 0.5, 0.2)
	paint.flags_vertex_lighting = true
	paint.params_diffuse_mode = SpatialMaterial.DIFFUSE_LAMBERT
	paint.params_specular_mode = SpatialMaterial.SPECULAR_DISABLED
	var mesh := CubeMesh.new()
	mesh.size = Vector3.ONE
	mesh.material = paint
	return mesh

func _initialize() -> void:
	add_view()
	var began := OS.get_ticks_usec()
	var count := int(OS.get_environment("COUNT"))
	var side := int(ceil(sqrt(count)))
	var mesh := cube()
	var tween := Tween.new()
	for i in count:
		var instance := MeshInstance.new()
		instance.mesh = mesh
		var from := Vector3(i % side * 2 - side + 1, 0, i / side * 2 - side + 1)
		root.add_child(instance)
		if OS.get_environment("SCENE") == "swarm":
			instance.translation = from
			swarm.append(instance)
		else:
			tween.interpolate_property(instance, "translation", from, from + Vector3(0, 0, -300), 600)
	root.add_child(tween)
	tween.call_deferred("start")
	build_seconds = (OS.get_ticks_usec() - began) / 1e6

func _idle(_delta: float) -> bool:
	laps.append(OS.get_ticks_usec())
	for instance in swarm:
		instance.rotate_y(deg2rad(1))
		instance.translate(Vector3(0, 0, -0.05))
	var frames := int(OS.get_environment("FRAMES")) if OS.has_environment("FRAMES") else 60
	if laps.size() != WARM_UP + frames + 1:
		return false
	var times := []
	for i in range(WARM_UP, laps.size() - 1):
		times.append((laps[i + 1] - laps[i]) / 1e3)
	times.sort()
	print('{"frame_ms":%.2f,"build_s":%.3f,"visible":%d}'
			% [times[frames / 2], build_seconds, root.get_render_info(Viewport.RENDER_INFO_VERTICES_IN_FRAME) / 36])
	quit()
	return true
