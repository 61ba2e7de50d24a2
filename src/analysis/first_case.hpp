#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/progress.hpp"
#include "base/types.hpp"

namespace pliant {

// A short, commented case for a mesh, a surface or splats, to be saved as `path`. `up` is along an
// axis, by default the one that is usual in such files. A mesh sags, and anything else falls unless
// it `is_static`. For one rank.
std::string first_case(const std::filesystem::path& shape, const std::filesystem::path& path,
                       const std::optional<Vec3>& up, bool is_static, Progress& progress);

}  // namespace pliant
