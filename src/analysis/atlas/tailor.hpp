#pragma once

#include "analysis/atlas/shrinkage.hpp"

namespace pliant::atlas {

// Of a flat chart. A stretch σ has the strain (σ − 1/σ) / 2, and the distortion is the root of the
// mean square strain. So symmetric_dirichlet per area is 4 + 8 distortion².
struct Strains {
  double distortion = 0;
  std::vector<std::pair<Index, double>> excesses;  // triangles past a limit; a flip is infinite
};
Strains strains_of(const Chart& chart, double limit = INFINITY);

// Decides where a chart is to be cut, so that it lies flat within a bound on its distortion, does
// not overlap itself, and packs well.
class Tailor {
 public:
  Tailor(double bound, double whole_area) : bound_(bound), whole_area_(whole_area) {}

  double bound() const { return bound_; }

  // Cuts the charts until all fit. Each then has a map to start from.
  std::vector<Chart> cut_to_fit(Pattern& pattern, std::vector<Chart> charts) const;

  // Empty if the chart fits, and then it has been given a map.
  Cut next_cut(Chart& chart) const;
  // The same for a chart that has its map.
  Cut cut_against_flaws(const Chart& chart) const;

  // Whether a chart of this rim would waste much of the texture.
  bool sprawls(std::vector<Vec2> rim, double area) const;

 private:
  Cut darts_to_peaks(const Chart& chart, const Shrinkage& shrinkage, bool must_gain) const;

  double bound_, whole_area_;
};

}  // namespace pliant::atlas
