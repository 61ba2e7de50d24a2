#include "geometry/atlas/footprint.hpp"

#include <cmath>

namespace pliant::atlas {
namespace {

using Runs = std::vector<Footprint::Run>;

int cell_of(double coordinate) { return static_cast<int>(coordinate); }  // none is below −1

double x_on_edge(const Vec2& low, const Vec2& high, double y) {
  return low.x() + (high.x() - low.x()) * (y - low.y()) / (high.y() - low.y());
}

void add_cells_near_edge(const Vec2& low, const Vec2& high, double reach, Runs& runs) {
  for (int row = cell_of(low.y() - reach); row <= cell_of(high.y() + reach); ++row) {
    const double bottom = row - reach, top = row + 1 + reach;
    const double one =
        bottom > low.y() && bottom < high.y() ? x_on_edge(low, high, bottom) : low.x();
    const double other = top > low.y() && top < high.y() ? x_on_edge(low, high, top) : high.x();
    runs.push_back(
        {row, cell_of(std::min(one, other) - reach), cell_of(std::max(one, other) + reach) + 1});
  }
}

}  // namespace

double Footprint::mean_row() const {
  double moment = 0, cells = 0;
  for (const auto& [row, begin, end] : runs) {
    moment += row * (end - begin);
    cells += end - begin;
  }
  return moment / cells;
}

Footprint footprint_of(const Outline& outline, const Eigen::Matrix2d& linear, double reach) {
  Eigen::AlignedBox2d box;
  for (const auto& loop : outline) {
    for (const Vec2& point : loop) box.extend(linear * point);
  }
  Footprint print{.motion = Eigen::Translation2d(Vec2::Constant(reach) - box.min()) * linear};

  Runs runs;
  std::vector<std::pair<int, double>> crossings;  // of the edges with the middles of the rows
  for (const auto& loop : outline) {
    for (Vec2 from = print.motion * loop.back(); const Vec2& point : loop) {
      const Vec2 to = print.motion * point;
      const Vec2 &low = from.y() < to.y() ? from : to, &high = from.y() < to.y() ? to : from;
      add_cells_near_edge(low, high, reach, runs);
      for (int row = cell_of(low.y() + 0.5); row < cell_of(high.y() + 0.5); ++row)
        crossings.emplace_back(row, x_on_edge(low, high, row + 0.5));
      from = to;
    }
  }
  std::ranges::sort(crossings);
  for (size_t k = 0; k < crossings.size(); k += 2)
    runs.push_back(
        {crossings[k].first, cell_of(crossings[k].second), cell_of(crossings[k + 1].second) + 1});

  std::ranges::sort(runs, {},
                    [](const Footprint::Run& run) { return std::pair(run.row, run.begin); });
  for (const Footprint::Run& run : runs) {
    Footprint::Run* last = print.runs.empty() ? nullptr : &print.runs.back();
    if (last != nullptr && last->row == run.row && last->end >= run.begin) {
      last->end = std::max(last->end, run.end);
    } else {
      print.runs.push_back(run);
    }
    print.width = std::max(print.width, run.end);
  }
  print.height = runs.back().row + 1;
  return print;
}

}  // namespace pliant::atlas
