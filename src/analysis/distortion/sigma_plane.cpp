#include <fmt/format.h>

#include <cmath>

#include "analysis/distortion/distortion_views.hpp"
#include "io/picture/contour_plot.hpp"

namespace pliant {
namespace {

// Around (1, 1), wide enough for nearly all of the area. Only flips need linear axes.
void fit_sigma_axes(const Distortion& distortion, bool has_flips, ContourPlot& plot) {
  const std::vector<Vec3>& sigma = distortion.stretches;
  const double high =
      distortion.quantiles(std::array{0.998}, [&](Index t) { return sigma[t][0]; })[0];
  const double low =
      distortion.quantiles(std::array{0.002}, [&](Index t) { return sigma[t][1]; })[0];
  if (has_flips) {
    const double top = 1.1 * std::max(high, 1.5);
    plot.x = {"σ₁", 0, top};
    plot.y = {"σ₂", std::min(1.1 * low, -0.25 * top), top};
  } else {
    const double reach = std::pow(std::max({high, 1 / low, 1.1}), 1.15);
    plot.x = {"σ₁", 1 / reach, reach, true};
    plot.y = {"σ₂", 1 / reach, reach, true};
  }
}

}  // namespace

std::string sigma_plane_svg(const Distortion& distortion, const std::string& title) {
  const bool has_flips = distortion.score().flipped > 0;
  ContourPlot plot{.title = title, .is_folded = true, .function_label = "ψ"};
  fit_sigma_axes(distortion, has_flips, plot);
  plot.function = [&](double x, double y) {
    const std::array stretches{Vec3(x, y, 1)};
    return y < -x ? std::nan("") : energy_densities(distortion.law, 2, stretches)[0];
  };
  if (has_flips) {
    plot.is_shaded = [](double x, double y) { return y < 0 && y >= -x; };
    plot.shaded_label = "flipped";
  }
  Index beyond = 0;
  for (size_t t = 0; t < distortion.areas.size(); ++t) {
    const Vec3& sigma = distortion.stretches[t];
    plot.cloud.push_back({{sigma[0], sigma[1]}, distortion.areas[t]});
    beyond += sigma[0] > plot.x.high || sigma[1] < plot.y.low ? 1 : 0;
  }
  plot.cloud_label = "triangles, by area";
  if (beyond > 0) plot.x.label += fmt::format("  (triangles beyond the axes: {})", beyond);

  PlotCurve& hyperbola =
      plot.curves.emplace_back(PlotCurve{.label = "areas kept", .colour = 7, .is_dashed = true});
  for (int k = 0; k <= 50; ++k) {
    const double x = std::pow(plot.x.high, k / 50.0);
    hyperbola.points.push_back({x, 1 / x});
  }

  return to_svg(plot);
}

}  // namespace pliant
