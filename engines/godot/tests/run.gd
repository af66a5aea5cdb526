extends SceneTree
## Runs every method called test_… in the files called *_test.gd. Any argument narrows them.
##
##     godot --headless --fixed-fps 60 --script tests/run.gd -- [PART OF A NAME]

const TestCase := preload("test_case.gd")


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var log_book: TestCase.LogBook = TestCase.LogBook.new()
	OS.add_logger(log_book)
	var filter: String = "".join(OS.get_cmdline_user_args())
	var count: int = 0
	var failed: int = 0
	for file: String in DirAccess.get_files_at("res://tests"):
		if not file.ends_with("_test.gd"):
			continue
		var script: GDScript = load("res://tests/" + file)
		if script == null or not script.can_instantiate():
			failed += 1
			continue
		for method: Dictionary in script.get_script_method_list():
			var title: String = "%s: %s" % [file.get_basename(), method["name"]]
			if method["name"].begins_with("test_") and (filter.is_empty() or filter in title):
				count += 1
				failed += 0 if await _run_test(script, method["name"], title, log_book) else 1
	print("%d tests ran, and %d failed." % [count, failed])
	OS.remove_logger(log_book)
	quit(0 if count > 0 and failed == 0 else 1)


func _run_test(script: GDScript, method: String, title: String, log_book: TestCase.LogBook) -> bool:
	var test: TestCase = script.new()
	test.log_book = log_book
	root.add_child(test)
	await test.call(method)
	var failures: Array[String] = test.failures
	test.queue_free()
	await process_frame
	await process_frame
	for message: String in log_book.take():
		failures.append("The log has: " + message)
	print("ok      " if failures.is_empty() else "FAILED  ", title)
	for failure: String in failures:
		print("        ", failure)
	return failures.is_empty()
