extends RefCounted


static func copy(from: String, to: String) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	for file: String in DirAccess.get_files_at(from):
		DirAccess.copy_absolute(from.path_join(file), to.path_join(file))
	for folder: String in DirAccess.get_directories_at(from):
		copy(from.path_join(folder), to.path_join(folder))
