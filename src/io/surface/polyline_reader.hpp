#pragma once

#include <filesystem>

#include "geometry/surface.hpp"

namespace pliant {

bool is_polyline_file(const std::filesystem::path& path);

// A table with a row for each point, in order: x, y and perhaps z, or the columns of a header.
// There is at least one segment.
Surface read_polyline(const std::filesystem::path& path);

}  // namespace pliant
