#include "analysis/fit/fit_plots.hpp"

#include <fmt/format.h>

#include <set>

#include "material/psi_at.hpp"

namespace pliant {
namespace {

// Gives an axis the prefix that keeps its numbers short.
void put_in_unit(LinePlot& plot, int axis, std::string_view unit) {
  constexpr std::array kPrefixes{"n", "µ", "m", "", "k", "M", "G"};
  double largest = 1e-9;
  for (const PlotCurve& curve : plot.curves) {
    for (const PlanePoint& point : curve.points) largest = std::max(largest, std::abs(point[axis]));
  }
  const int thousands = std::clamp(static_cast<int>(std::floor(std::log10(largest) / 3)), -3, 3);
  for (PlotCurve& curve : plot.curves) {
    for (PlanePoint& point : curve.points) point[axis] /= std::pow(1000, thousands);
  }
  (axis == 0 ? plot.x_label : plot.y_label) +=
      fmt::format(" ({}{})", kPrefixes[thousands + 3], unit);
}

std::vector<PlanePoint> paired_points(const Vector& x, const Vector& y) {
  std::vector<PlanePoint> points;
  for (Index k = 0; k < y.size(); ++k) points.push_back({x[k], y[k]});
  return points;
}

// Solid where the data constrain it, and dashed beyond.
void add_constrained_curve(LinePlot& plot, std::vector<PlanePoint> points, const Fit& fit) {
  plot.curves.push_back({.label = "extrapolated", .points = points, .is_dashed = true});
  std::erase_if(points,
                [range = fit.constrained.value_or(StretchRange())](const PlanePoint& point) {
                  return point[0] < range.low || point[0] > range.high;
                });
  plot.curves.push_back({"constrained", std::move(points)});
}

}  // namespace

LinePlot plot_against_data(std::span<const Measurement> measurements,
                           std::span<const LoadResponse> responses, bool of_pokes) {
  LinePlot plot{.title = "Simulated (lines) and measured (dots)"};
  std::set<std::string> x_titles, y_titles;
  for (size_t k = 0; k < measurements.size(); ++k) {
    const Measurement& m = measurements[k];
    if (m.test.has_value() == of_pokes) continue;
    const int colour = static_cast<int>(plot.curves.size() / 2);
    plot.curves.push_back(
        {.points = paired_points(m.at, m.loads), .colour = colour, .is_scattered = true});
    plot.curves.push_back({m.name, paired_points(m.at, responses[k].loads), colour});
    x_titles.insert(m.titles()[0]);
    y_titles.insert(m.titles()[1]);
  }
  plot.x_label = fmt::format("{}", fmt::join(x_titles, " or "));
  plot.y_label = fmt::format("{}", fmt::join(y_titles, " or "));
  if (of_pokes) put_in_unit(plot, 0, "m");
  put_in_unit(plot, 1, of_pokes ? "N" : "Pa");
  return plot;
}

LinePlot plot_uniaxial(const Fit& fit) {
  constexpr int kPale = 5;
  const auto& [stretches, stresses, margins] = fit.uniaxial;
  LinePlot plot{"The fitted law in a uniaxial test", "stretch", "nominal stress"};
  plot.curves.push_back({"95% band", paired_points(stretches, stresses - margins), kPale});
  plot.curves.push_back({"", paired_points(stretches, stresses + margins), kPale});
  add_constrained_curve(plot, paired_points(stretches, stresses), fit);
  put_in_unit(plot, 1, "Pa");
  return plot;
}

LinePlot plot_curvature(const Fit& fit) {
  const LawRecipe recipe = recipe_of(fit.law);
  const Vector& stretches = fit.uniaxial.stretches;
  std::vector<Vec3> states;
  for (const double stretch : stretches) states.emplace_back(stretch, 1, 1);
  const Law spline = spline_law(recipe.knots, recipe.curvatures, 0);
  std::vector<PlanePoint> points;
  for (const auto& psi : psi_at(spline, states))
    points.push_back({stretches[std::ssize(points)], psi.second[0][0] * fit.law.mu / spline.mu});

  LinePlot plot{
      .title = "The fitted spline", .x_label = "stretch", .y_label = "f″", .is_y_log = true};
  plot.curves.push_back(
      {"neo-Hookean", paired_points(stretches, fit.law.mu * (1 + stretches.array().pow(-2))), 1});
  add_constrained_curve(plot, std::move(points), fit);
  put_in_unit(plot, 1, "Pa");
  return plot;
}

}  // namespace pliant
