#pragma once

#include "contact/springs.hpp"
#include "contact/touch.hpp"
#include "material/hessian_kind.hpp"

// The barrier's energy and derivatives at one touch.
namespace pliant {

struct SurfaceState {
  std::span<const Vec3> rest, positions;
};

// Adds its gradient by vertex, and returns its energy.
double add_barrier_gradient(const Touch& touch, const SurfaceState& state,
                            std::span<Vec3> gradient);

// Any but the exact Hessian is positive: b″ n nᵀ, without the turning of the normal.
void add_barrier_hessian(const Touch& touch, const SurfaceState& state, Hessian kind,
                         Springs& hessian);

// With which the sides press on each other.
double normal_force(const Touch& touch, const SurfaceState& state);

}  // namespace pliant
