#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// Takes the point X to turn X + shift.
struct Pose {
  double time = 0;
  Vec3 shift = Vec3::Zero();
  Eigen::Quaterniond turn = Eigen::Quaterniond::Identity();
};

// A table of t, x, y, z, qw, qx, qy, qz, in this order or in that of its header. There is at least
// one pose, and times ascend. In 2D, a pose that leaves the plane is refused.
std::vector<Pose> read_poses(const std::filesystem::path& path, int dimension);

// Between two poses it shifts and turns evenly, the shorter way round. Beyond them it stands still.
Eigen::Isometry3d pose_at(std::span<const Pose> poses, double time);

}  // namespace pliant
