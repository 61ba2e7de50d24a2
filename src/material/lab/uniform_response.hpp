#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/types.hpp"
#include "material/law.hpp"

namespace pliant {

// A way to strain a specimen uniformly, by a stretch t. A free stretch is one with no stress.
enum class UniformTest {
  uniaxial,     // (t, free, free)
  equibiaxial,  // (t, t, free)
  planar,       // (t, 1, free), also called pure shear
  shear,        // simple shear by t − 1/t, which has the stretches (t, 1/t, 1)
  volume,       // (t, t, t)
};
inline constexpr std::array kUniformTestNames{"uniaxial", "equibiaxial", "planar", "shear",
                                              "volume"};

struct UniformState {
  double stretch;
  Vec3 stretches;
  double energy;
  double nominal_stress, cauchy_stress;  // along t; or the shear stress
};

// Found from a state `near` it. None if the free faces have no stable equilibrium there.
std::optional<UniformState> uniform_state(const Law& law, UniformTest test, double stretch,
                                          const UniformState& near);

struct UniformResponse {
  // They ascend from kLeastStretch to kMostStretch, or as far as the law has a state.
  std::vector<UniformState> states;
  std::array<double, 2> stable;    // the stretches around rest over which the nominal stress rises
  std::array<double, 2> elliptic;  // and over which the law is elliptic
};

UniformResponse uniform_response(const Law& law, UniformTest test);

}  // namespace pliant
