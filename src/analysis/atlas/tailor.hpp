#pragma once

#include "analysis/atlas/shrinkage.hpp"
#include "geometry/atlas/outline.hpp"

namespace pliant::atlas {

// Of a flat chart. A stretch σ has the strain (σ − 1/σ) / 2, and the distortion is the root of the
// mean square strain. So symmetric_dirichlet per area is 4 + 8 distortion².
struct Strains {
  double distortion = 0;
  std::vector<std::pair<Index, double>>
      excesses;  // triangles past a limit; infinite if flipped, or lower than the slack
};
Strains strains_of(const Chart& chart, double limit = INFINITY, double slack = 0);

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

  // Whether it has a map with no flip and no overlap, which round-off cannot spoil.
  bool is_one_to_one(const Chart& chart) const;

  // Whether a chart in this box would waste much of the texture.
  bool sprawls(const SmallestBox& box, double area) const;

 private:
  Cut darts_to_peaks(const Chart& chart, const Shrinkage& shrinkage, bool must_gain) const;

  // More than round-off moves a point when its chart is packed.
  double slack() const { return 1e-13 * std::sqrt(whole_area_); }

  double bound_, whole_area_;
};

}  // namespace pliant::atlas
