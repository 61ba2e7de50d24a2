#pragma once

#include <functional>

#include "case/case.hpp"

namespace pliant {

// `bounds_after` gives the bounds of the shape under a linear map.
Eigen::Affine3d placing(const Placement& placement,
                        const std::function<Bounds(const Mat3&)>& bounds_after);

// Refuses a shape that is too small, too large or too far away to compute with.
void check_size(const std::string& what, const std::string& place, const Bounds& bounds);
void check_size(const BodySpec& body, const Bounds& bounds);

}  // namespace pliant
