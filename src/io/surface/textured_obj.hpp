#pragma once

#include <optional>

#include "geometry/surface.hpp"
#include "io/picture/texture.hpp"
#include "io/surface/material_file.hpp"

// An .obj that other programs open with its texture on.
namespace pliant {

// Gives each corner its place in an equirectangular picture, from a direction at each vertex. A
// face across the date line runs on past u = 1, and one around a pole keeps to one meridian.
void wrap_around_sphere(Faces& faces, std::span<const Vec3> directions);

// What follows the keyword, if one of the faces' statements starts with it.
std::optional<std::string> statement_value(std::string_view line, std::string_view keyword);

// OUT.mtl for OUT.obj, without the blanks that would split the name on an `mtllib` line.
// Where a file that is not ours has that name, it is OUT_2.mtl, and so on.
std::filesystem::path material_file_of(const std::filesystem::path& obj);

// Shows a picture's file. For `kChecker` it writes one beside `obj`.
Finish picture_finish(const std::filesystem::path& obj, const std::filesystem::path& picture,
                      Wrapping wrapping);

// Makes the faces name the material file of `obj` and no other.
void use_material_file(Faces& faces, const std::filesystem::path& obj);
// Makes all faces name this finish.
void use_finish(Faces& faces, const std::string& name);

// OUT.obj and OUT.mtl, with `picture`, a file or `kChecker`, on all faces by their texture points.
void write_textured_obj(const std::filesystem::path& obj, std::span<const Vec3> vertices,
                        Faces faces, const std::filesystem::path& picture, Wrapping wrapping);

}  // namespace pliant
