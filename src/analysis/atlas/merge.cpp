#include "analysis/atlas/merge.hpp"

#include <queue>

namespace pliant::atlas {
namespace {

constexpr double kShortestSeam = 0.3;  // in the root of the smaller chart's area
constexpr double kWidestGap = 2;       // in bound √area

// A stretch of a chart's rim that lies along one stretch of another's.
struct SharedSeam {
  Index other;
  std::vector<Index> sides, twins;  // in the chart, in order, and in the other
  double length = 0;
};

class Merger {
 public:
  Merger(Pattern& pattern, const Tailor& tailor, std::vector<Chart> charts)
      : pattern_(pattern),
        tailor_(tailor),
        homes_(pattern.whole().triangles.size()),
        allowance_(6 * std::ssize(homes_) + 200'000) {
    for (Chart& chart : charts) add(std::move(chart));
  }

  std::vector<Chart> run() && {
    while (!waiting_.empty()) {
      const Index own = waiting_.top().second;
      waiting_.pop();
      if (charts_[own].triangles.empty()) continue;
      for (const SharedSeam& seam : seams_of(own)) {
        if (is_promising(charts_[own], seam) && try_to_sew(own, seam)) break;
      }
    }
    std::erase_if(charts_, [](const Chart& chart) { return chart.triangles.empty(); });
    return std::move(charts_);
  }

 private:
  struct Home {
    Index chart, place;
  };

  void add(Chart chart) {
    const auto number = static_cast<Index>(charts_.size());
    for (Index place = 0; const Index t : chart.triangles) homes_[t] = {number, place++};
    waiting_.emplace(chart.area, number);
    charts_.push_back(std::move(chart));
  }

  // The longest comes first.
  std::vector<SharedSeam> seams_of(Index own) const {
    const Chart& chart = charts_[own];
    std::vector<Index> open_sides(chart.map.size());
    for (Index side = 0; side < std::ssize(chart.twins); ++side) {
      if (chart.twins[side] < 0) open_sides[tail_of(chart.sheet, side)] = side;
    }
    std::vector<SharedSeam> seams;
    // Twice round, so that the seam across the rim's start is found whole.
    const std::vector<Index>& rim = chart.loops[0];
    SharedSeam seam{.other = -1};
    for (size_t k = 0; k < 2 * rim.size() && k <= rim.size() + seam.sides.size(); ++k) {
      const Index side = open_sides[rim[k % rim.size()]],
                  across = pattern_.twin(chart.side_in_whole(side));
      const Home home = across < 0 ? Home{-1, 0} : homes_[across / 3];
      const Index other = home.chart == own ? -1 : home.chart, twin = 3 * home.place + across % 3;
      const bool goes_on =
          other >= 0 && other == seam.other &&
          head_of(charts_[other].sheet, twin) == tail_of(charts_[other].sheet, seam.twins.back());
      if (!goes_on) {
        if (seam.other >= 0 && k > seam.sides.size()) seams.push_back(seam);
        seam = {other};
      }
      if (other < 0) continue;
      seam.sides.push_back(side);
      seam.twins.push_back(twin);
      seam.length +=
          (chart.map[head_of(chart.sheet, side)] - chart.map[tail_of(chart.sheet, side)]).norm();
    }
    std::ranges::stable_sort(seams, std::greater{}, &SharedSeam::length);
    return seams;
  }

  // Lays the two maps together as they are, which takes only their rims.
  bool is_promising(const Chart& chart, const SharedSeam& seam) {
    const Chart& other = charts_[seam.other];
    const Index first = tail_of(chart.sheet, seam.sides[0]),
                last = head_of(chart.sheet, seam.sides.back());
    const Index other_first = head_of(other.sheet, seam.twins[0]),
                other_last = tail_of(other.sheet, seam.twins.back());
    if (seam.length < kShortestSeam * std::sqrt(std::min(chart.area, other.area)) ||
        allowance_ < std::ssize(other.triangles) ||
        std::ranges::count(other.loops[0], other_first) == 0)
      return false;
    const Vec2 span = chart.map[last] - chart.map[first],
               other_span = other.map[other_last] - other.map[other_first];
    const Eigen::Isometry2d beside =
        Eigen::Translation2d(other.map[other_first] + other_span / 2) *
        Eigen::Rotation2Dd(std::atan2(cross(span, other_span), span.dot(other_span))) *
        Eigen::Translation2d(-chart.map[first] - span / 2);

    // Closing a gap g adds some part of g² to ∫ strain² dA, whatever the size of the charts.
    double gap = 0;
    for (size_t k = 0; k < seam.sides.size(); ++k) {
      gap = std::max(gap, (beside * chart.map[tail_of(chart.sheet, seam.sides[k])] -
                           other.map[head_of(other.sheet, seam.twins[k])])
                              .norm());
    }
    if (gap > kWidestGap * tailor_.bound() * std::sqrt(chart.area + other.area)) return false;

    allowance_ -= std::ssize(chart.loops[0]) + std::ssize(other.loops[0]);
    std::vector<Vec2> rim;
    const auto follow = [&](const Chart& part, Index from, Index to,
                            const Eigen::Isometry2d& motion) {
      const std::vector<Index>& loop = part.loops[0];
      for (size_t k = std::ranges::find(loop, from) - loop.begin(); loop[k] != to;
           k = (k + 1) % loop.size())
        rim.push_back(motion * part.map[loop[k]]);
    };
    follow(chart, last, first, beside);
    follow(other, other_first, other_last, Eigen::Isometry2d::Identity());
    return rim.size() >= 3 && !outlines_overlap(std::array{Outline{rim}}) &&
           !tailor_.sprawls(smallest_box(rim), chart.area + other.area);
  }

  bool try_to_sew(Index own, const SharedSeam& seam) {
    std::vector<Index> triangles = charts_[seam.other].triangles;
    std::ranges::copy(charts_[own].triangles, std::back_inserter(triangles));
    allowance_ -= std::ssize(triangles);
    for (const Index side : seam.sides) pattern_.sew(charts_[own].side_in_whole(side));
    Chart both = std::move(pattern_.charts_of(triangles)[0]);
    if (!tailor_.next_cut(both).empty()) {
      for (const Index side : seam.sides) pattern_.cut(charts_[own].side_in_whole(side));
      return false;
    }
    charts_[own] = charts_[seam.other] = {};
    add(std::move(both));
    return true;
  }

  Pattern& pattern_;
  const Tailor& tailor_;
  std::vector<Chart> charts_;  // those that were merged are empty
  std::vector<Home> homes_;    // of the whole's triangles
  std::priority_queue<std::pair<double, Index>, std::vector<std::pair<double, Index>>,
                      std::greater<>>
      waiting_;
  std::int64_t allowance_;  // triangles that trials may still visit, which keeps the time linear
};

}  // namespace

std::vector<Chart> merge_charts(Pattern& pattern, const Tailor& tailor, std::vector<Chart> charts) {
  return Merger(pattern, tailor, std::move(charts)).run();
}

}  // namespace pliant::atlas
