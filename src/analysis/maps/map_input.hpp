#pragma once

#include <filesystem>
#include <string>

#include "geometry/maps/sheet.hpp"
#include "geometry/surface.hpp"

// Steps that maps share on their way from a file to a sheet that they can take.
namespace pliant {

// Refuses a volume mesh, or splats.
Surface read_surface_to_map(const std::filesystem::path& path);

// The subject of a message about one of so many pieces.
std::string piece_in_words(const Sheet& piece, size_t pieces);

// Closes a boundary loop with a fan around its middle, which becomes the last vertex.
void cap_loop(Sheet& sheet, std::span<const Index> loop);

}  // namespace pliant
