extends SceneTree
## Takes the manual's picture of the demo. It needs a display.
##
##     godot --fixed-fps 30 --script tests/picture.gd -- ../../docs/pictures/godot-demo.png

const Demo := preload("../demo/night_watch.gd")


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var demo: Demo = preload("../demo/night_watch.tscn").instantiate()
	demo.get_node("MienWorld").seed = 2
	demo.get_node("Thief").position = Vector3(19.5, 0, 18.2)
	demo.get_node("Thief").rotation.y = -0.9
	demo.get_node("Bram").position = Vector3(22.5, 0, 12.5)
	demo.get_node("Ida").position = Vector3(13, 0, 14)
	demo.get_node("Otto").position = Vector3(28, 0, 15)
	root.add_child(demo)
	demo.get_node("Hud").show_message("", 0.0)
	RenderingServer.render_loop_enabled = false
	var bram: MienCharacter = demo.world.find_character("Bram")
	while bram.get_line().is_empty() and demo.world.get_ticks() < 300:
		await process_frame
	for _frame: int in 13:
		await process_frame
	RenderingServer.render_loop_enabled = true
	for _frame: int in 3:
		await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]))
