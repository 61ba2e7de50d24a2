#include "io/picture/contour_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace pliant {
namespace {

constexpr int kContourPixels = 440, kContourCells = 110, kContourNodes = kContourCells + 1;

PlanePoint point_at_fractions(const ContourPlot& plot, double x, double y) {
  return {plot.x.value(x), plot.y.value(y)};
}

// The function at the nodes of a grid, and its contours on the grid's triangles.
class ContourGrid {
 public:
  explicit ContourGrid(const ContourPlot& plot) : plot_(plot) {
    for (int node = 0; node < kContourNodes * kContourNodes; ++node) {
      const auto [x, y] = between(node, node, 0);
      values_.push_back(plot.function(x, y));
    }
  }

  // Their shares of the square grow as squares, which spaces the rings of a bowl evenly.
  std::vector<double> round_levels() const {
    constexpr int kLevels = 10;
    std::vector<double> sorted = values_;
    std::erase_if(sorted, [](double value) { return !std::isfinite(value); });
    if (sorted.empty()) return {};
    std::ranges::sort(sorted);
    std::vector<double> levels;
    for (int k = 0; k < kLevels; ++k) {
      const double share = std::pow((k + 0.7) / kLevels, 2);
      const double level = sorted[static_cast<size_t>(share * sorted.size())];
      const double gap = level - (levels.empty() ? sorted.front() : levels.back());
      if (gap <= 1e-9 * std::abs(level) + 1e-20 * std::abs(sorted[sorted.size() / 2])) continue;
      const double unit = std::pow(10, std::floor(std::log10(gap / 2)));
      levels.push_back(unit * std::round(level / unit) + 0.0);  // never −0
    }
    return levels;
  }

  std::vector<std::vector<PlanePoint>> contour(double level) const {
    std::map<Edge, Edge> next = crossings(level);
    std::set<Edge> open_starts;
    for (const auto& [from, to] : next) open_starts.insert(from);
    for (const auto& [from, to] : next) open_starts.erase(to);
    std::vector<std::vector<PlanePoint>> lines;
    while (!next.empty()) {
      Edge edge = open_starts.empty() ? next.begin()->first
                                      : open_starts.extract(open_starts.begin()).value();
      lines.push_back({crossing(edge, level)});
      while (const auto step = next.extract(edge)) {
        edge = step.mapped();
        lines.back().push_back(crossing(edge, level));
      }
    }
    return lines;
  }

 private:
  using Edge = std::pair<int, int>;  // the node below the level, then the one above

  // For the edge by which the contour enters a triangle, the one by which it leaves.
  std::map<Edge, Edge> crossings(double level) const {
    std::map<Edge, Edge> next;
    const auto cross = [&](const std::array<int, 3>& nodes) {
      if (!std::isfinite(values_[nodes[0]] + values_[nodes[1]] + values_[nodes[2]])) return;
      Edge in, out;
      for (int k = 0; k < 3; ++k) {
        const int a = nodes[k], b = nodes[(k + 1) % 3];
        if (values_[a] < level && values_[b] >= level) in = {a, b};
        if (values_[b] < level && values_[a] >= level) out = {b, a};
      }
      if (in != out) next[in] = out;
    };
    for (int row = 0; row < kContourCells; ++row) {
      for (int column = 0; column < kContourCells; ++column) {
        const int node = row * kContourNodes + column;
        cross({node, node + 1, node + kContourNodes + 1});
        cross({node, node + kContourNodes + 1, node + kContourNodes});
      }
    }
    return next;
  }

  PlanePoint crossing(const Edge& edge, double level) const {
    const auto [below, above] = edge;
    return between(below, above, (level - values_[below]) / (values_[above] - values_[below]));
  }

  PlanePoint between(int a, int b, double t) const {
    const std::div_t from = std::div(a, kContourNodes), to = std::div(b, kContourNodes);
    return point_at_fractions(plot_, std::lerp(from.rem, to.rem, t) / kContourCells,
                              std::lerp(from.quot, to.quot, t) / kContourCells);
  }

  const ContourPlot& plot_;
  std::vector<double> values_;
};

void draw_contours(const ContourPlot& plot, PlotFrame& frame) {
  const ContourGrid grid(plot);
  const std::vector<double> levels = plot.levels.empty() ? grid.round_levels() : plot.levels;
  const std::string prefix = plot.function_label.empty() ? "" : plot.function_label + " = ";
  for (size_t k = 0; k < levels.size(); ++k) {
    std::string steps;
    for (const auto& line : grid.contour(levels[k])) steps += frame.steps(line);
    const std::string style = fmt::format(R"(fill="none" stroke="{}" stroke-width="1.3")",
                                          svg_colour(0.95 * k / levels.size()));
    frame.draw(svg_path(steps, style));
    frame.add_to_legend(fmt::format("{}{:.6g}", prefix, levels[k]), style);
  }
}

// A rectangle for each run of cells in a row, all in one path so that no seams show.
void draw_shaded_region(const ContourPlot& plot, PlotFrame& frame) {
  constexpr int kCells = kContourPixels / 2;
  const auto at = [&](double column, double row) {
    return point_at_fractions(plot, column / kCells, row / kCells);
  };
  std::string steps;
  for (int row = 0; row < kCells; ++row) {
    for (int column = 0, first = 0; column <= kCells; ++column) {
      const auto [x, y] = at(column + 0.5, row + 0.5);
      if (column < kCells && plot.is_shaded(x, y)) continue;
      if (column > first) {
        steps +=
            frame.steps({at(first, row), at(column, row), at(column, row + 1), at(first, row + 1)});
      }
      first = column + 1;
    }
  }
  frame.draw(svg_path(steps, R"(fill="#d55e00" opacity="0.18")"));
  frame.add_to_legend(plot.shaded_label, R"(stroke="#d55e00" opacity="0.18" stroke-width="12")");
}

void cover_above_diagonal(const ContourPlot& plot, PlotFrame& frame) {
  std::vector<PlanePoint> outline{{plot.x.low, plot.y.high}};
  for (int k = 0; k <= kContourCells; ++k) {
    const double x = plot.x.value(static_cast<double>(k) / kContourCells);
    outline.push_back({x, std::clamp(x, plot.y.low, plot.y.high)});
  }
  outline.push_back({plot.x.high, plot.y.high});
  frame.draw(svg_path(frame.steps(outline), R"(fill="#f4f4f4" stroke="#ddd")"));
}

void draw_cloud(const ContourPlot& plot, PlotFrame& frame) {
  constexpr double kBinPixels = 5, kLargestRadius = 4, kSmallestRadius = 0.7;
  struct Dot {
    double weight = 0, x = 0, y = 0;  // sums, by weight
  };
  std::map<std::pair<int, int>, Dot> dots;
  double heaviest = 0;
  for (auto [at, weight] : plot.cloud) {
    if (plot.is_folded && at[1] > at[0]) std::swap(at[0], at[1]);
    const bool is_shown = std::abs(plot.x.fraction(at[0]) - 0.5) <= 0.5 &&
                          std::abs(plot.y.fraction(at[1]) - 0.5) <= 0.5 && weight > 0;
    if (!is_shown) continue;
    const auto [x, y] = frame.pixel(at);
    Dot& dot = dots[{static_cast<int>(x / kBinPixels), static_cast<int>(y / kBinPixels)}];
    dot = {dot.weight + weight, dot.x + weight * x, dot.y + weight * y};
    heaviest = std::max(heaviest, dot.weight);
  }
  std::string circles;
  for (const auto& [bin, dot] : dots) {
    circles +=
        fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\"/>\n", dot.x / dot.weight,
                    dot.y / dot.weight,
                    std::max(kSmallestRadius, kLargestRadius * std::sqrt(dot.weight / heaviest)));
  }
  frame.draw(fmt::format("<g fill=\"#b5005b\" fill-opacity=\"0.7\">\n{}</g>\n", circles));
  frame.add_to_legend(
      plot.cloud_label,
      R"(stroke="#b5005b" stroke-width="5" stroke-linecap="round" stroke-dasharray="0.1 9")");
}

}  // namespace

std::string to_svg(const ContourPlot& plot) {
  PlotFrame frame(plot.title, plot.x, plot.y, kContourPixels, kContourPixels);
  frame.draw_grid();
  if (plot.function) draw_contours(plot, frame);
  if (plot.is_shaded) draw_shaded_region(plot, frame);
  if (plot.is_folded) cover_above_diagonal(plot, frame);
  if (!plot.cloud.empty()) draw_cloud(plot, frame);
  for (const PlotCurve& curve : plot.curves) frame.draw(curve);
  return frame.svg();
}

}  // namespace pliant
