#pragma once

#include <filesystem>

#include "geometry/maps/triangle_map.hpp"

namespace pliant {

struct MapFile {
  TriangleMap map;     // with its charts oriented
  Index unmapped = 0;  // faces left out, as a corner has no texture point
  Index pinched = 0;   // triangles left out, as two corners are one
};

// The map from a surface to its texture points, or to `image` if that is named: a surface of the
// same faces.
MapFile read_map(const std::filesystem::path& surface, const std::filesystem::path& image);

}  // namespace pliant
