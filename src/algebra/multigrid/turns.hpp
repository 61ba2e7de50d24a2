#pragma once

#include "algebra/graph.hpp"

// How the neighbourhoods of a graph's rows have turned, from one set of positions to another.
namespace pliant {

// Whether some link has changed by more than a hundredth of its length.
bool has_turned(const Graph& graph, std::span<const Vec3> from, std::span<const Vec3> to);

// The rotation that fits each best.
std::vector<Eigen::Matrix3f> fitted_turns(const Graph& graph, int dimension,
                                          std::span<const Vec3> from, std::span<const Vec3> to);

}  // namespace pliant
