#pragma once

#include <memory>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// How a shape was placed, and what it takes to place it once more without its file.
struct Footing {
  std::shared_ptr<const std::vector<Vec3>> points;  // this rank's, in the file's coordinates
  Eigen::Affine3d placement = Eigen::Affine3d::Identity();
  bool had_cells = false;
};

}  // namespace pliant
