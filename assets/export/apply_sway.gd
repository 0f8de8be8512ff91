# Attach this to the imported plant in Godot 4. It gives every surface the sway shader, and carries each
# material's colour, texture and cut-out over to it.
extends Node3D

const SWAY := preload("sway.gdshader")


func _ready() -> void:
	var parts := find_children("*", "MeshInstance3D", true, false)
	parts.append(self)  # some import settings make the mesh the root
	for part in parts:
		var node := part as MeshInstance3D
		if node == null:
			continue
		node.extra_cull_margin = 0.2 * node.get_aabb().size.y
		for surface in node.mesh.get_surface_count():
			var swaying := ShaderMaterial.new()
			swaying.shader = SWAY
			var old := node.get_active_material(surface) as BaseMaterial3D
			if old:
				var is_opaque := old.transparency == BaseMaterial3D.TRANSPARENCY_DISABLED
				swaying.set_shader_parameter("albedo", old.albedo_color)
				swaying.set_shader_parameter("albedo_texture", old.albedo_texture)
				swaying.set_shader_parameter("uv_scale", Vector2(old.uv1_scale.x, old.uv1_scale.y))
				swaying.set_shader_parameter("uv_offset", Vector2(old.uv1_offset.x, old.uv1_offset.y))
				swaying.set_shader_parameter("alpha_cutoff", 0.0 if is_opaque else old.alpha_scissor_threshold)
				swaying.set_shader_parameter("surface_roughness", old.roughness)
			node.set_surface_override_material(surface, swaying)
