#include <algorithm>

#include "material/law_detail.hpp"

namespace pliant {

Law spline_law(std::span<const double> knots, std::span<const double> curvatures, double lambda) {
  const auto count = std::ssize(knots);
  const auto above = std::ranges::upper_bound(knots, 1.0) - knots.begin();
  double at_rest = curvatures[std::min(above, count - 1)];
  if (above > 0 && above < count) {
    const double share = (knots[above] - 1) / (knots[above] - knots[above - 1]);
    at_rest = std::lerp(at_rest, curvatures[above - 1], share);
  }

  LawDetail detail{.recipe = {.name = "spline",
                              .numbers = {{"lambda", lambda}},
                              .knots = {knots.begin(), knots.end()},
                              .curvatures = {curvatures.begin(), curvatures.end()}},
                   .mu = at_rest / 2,
                   .lambda = lambda,
                   .list = {std::min(knots[0], 1.0)},
                   .has_wall = true};
  for (const int way : {1, -1}) {
    double strain = 0;
    double curvature = at_rest;
    for (auto k = way > 0 ? above : above - 1; k >= 0 && k < count; k += way) {
      const double end = knots[k] - 1;
      if (end == strain) continue;
      detail.list.insert(detail.list.end(),
                         {strain, end, (curvatures[k] - curvature) / (end - strain)});
      strain = end;
      curvature = curvatures[k];
    }
    if (way > 0) detail.list.insert(detail.list.end(), {strain, 1e100, 0});
  }
  return with_detail({special_kind<Spline>("spline"), at_rest / 2, lambda}, std::move(detail));
}

}  // namespace pliant
