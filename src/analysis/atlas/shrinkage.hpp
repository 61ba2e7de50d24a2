#pragma once

#include <complex>

#include "geometry/atlas/chart.hpp"

namespace pliant::atlas {

// A vertex that asks for a seam.
struct Peak {
  Index vertex;
  double strain;  // about what a flat map would have there
  double gain;    // about how much a seam to it takes from ∫ strain² dA
};

// How a conformal map that keeps the rim's lengths would shrink a chart: by e⁻ᵘ, where −Δu is the
// Gaussian curvature. For small strains, the best map's strain is half of u less a harmonic part.
// So one scalar equation foretells the distortion and where to cut, and needs no flat map.
class Shrinkage {
 public:
  // The chart has a rim, and may have holes and handles.
  explicit Shrinkage(const Chart& chart);

  // The distortion of the best flat map, within a factor of about 1.4.
  double distortion() const;
  // Where |u| is greater than all around.
  std::vector<Peak> peaks() const;

  // For a chart with no handle: the map that comes nearest to turning each triangle as the
  // conformal one does, without scaling it. It may flip.
  std::vector<Vec2> guess() const;

 private:
  using Complex = std::complex<double>;
  using Corners = std::array<Complex, 3>;

  std::vector<Complex> turns() const;

  const Chart& chart_;
  std::vector<Corners> flat_;  // each triangle's own copy in the plane
  Vector areas_, u_, reach_;   // at the vertices; −Δ reach = u
};

}  // namespace pliant::atlas
