#pragma once

#include "algebra/band.hpp"
#include "algebra/dense.hpp"
#include "material/law.hpp"
#include "space/nodal_mass.hpp"
#include "space/shapes.hpp"

namespace pliant {

// Skinning weights, as combinations of shape functions: a row a function, a column a weight.
struct Weights {
  // First a harmonic weight for each grip, 1 on it and 0 on the others. Then the constant of each
  // piece that nothing holds, and the eigenmodes of Hw w = λ M w, which vanish on the grips.
  Matrix coefficients;
  int grips = 0;
  int plain = 0;  // so many last columns are functions in their own right, not multiplied by X
};

// A grip is the functions that the same fixes hold.
struct WeightRequest {
  int modes;
  std::vector<int> grip_of;  // for each function, or −1
  int grips = 0;
  std::string place;  // of `modes`, for errors
  int replaced = 0;   // so many of the modes are left to other functions
};

// For kernels that are all on one rank, unless it would be too wide.
std::optional<Band> band_of(const Shapes& shapes);

// Collective. Hw = ∫ (λ + 4μ) ∇φ ∇φᵀ and M = ∫ ρ φ φᵀ. A repeated eigenvalue is taken whole, and
// each mode lives on one of the separate pieces, so there may be a few more than were asked for.
Weights skinning_weights(const Shapes& shapes, std::span<const Material> materials,
                         const WeightRequest& request);

// Collective. Just the eigenpairs, after a free body's constant.
Eigenpairs weight_spectrum(const Shapes& shapes, std::span<const Material> materials,
                           const WeightRequest& request, MassKind mass);

}  // namespace pliant
