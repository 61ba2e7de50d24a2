#include "analysis/maps/map_input.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/surface/surface_file.hpp"

namespace pliant {

Surface read_surface_to_map(const std::filesystem::path& path) {
  if (size_of(path) > 0 && !is_surface_file(path))
    throw InputError(path, "this is no surface", "give an .obj, .off, .stl or .ply with faces");
  return read_surface(path);
}

std::string piece_in_words(const Sheet& piece, size_t pieces) {
  if (pieces == 1) return "the surface";
  return fmt::format("of its {} pieces, the one at {}", pieces, describe(piece.vertices[0]));
}

void cap_loop(Sheet& sheet, std::span<const Index> loop) {
  Vec3 middle = Vec3::Zero();
  for (Index previous = loop.back(); const Index v : loop) {
    middle += sheet.vertices[v] / loop.size();
    sheet.triangles.push_back(
        {static_cast<Index>(sheet.vertices.size()), v, std::exchange(previous, v)});
  }
  sheet.vertices.push_back(middle);
}

}  // namespace pliant
