#include "analysis/atlas/tailor.hpp"

#include <Eigen/LU>

#include "geometry/atlas/cuts.hpp"
#include "geometry/maps/crossing.hpp"
#include "geometry/maps/stretches.hpp"

namespace pliant::atlas {
namespace {

constexpr double kStrainOfBound = 15;  // a mean would hide a small part that is crushed
constexpr double kSurelyOver = 1.25;   // a foretold distortion, against the bound
constexpr double kShareOfBestDart = 0.5;

// A dart is worth its price even within the bound if it gains so much, in bound² √area. Most such
// darts run along creases.
constexpr double kBargain = 0.15;

// Limits on a chart's box: on its length, in √(whole area), and on its empty part, as a share of
// the chart's area plus one of the whole's.
constexpr double kLongestBox = 1.25, kOwnWaste = 0.5, kWholeWaste = 0.06;

// Rounds that a chart may take, and those that a piece earns by each halving.
constexpr int kFirstRounds = 16, kEarnedRounds = 4;

void append(Cut& cut, const Cut& more) { cut.insert(cut.end(), more.begin(), more.end()); }

// The last resort, which leaves single polygons. Empty for one of those.
Cut all_seams(const Chart& chart) {
  Cut cut;
  for (Index side = 0; side < std::ssize(chart.twins); ++side) {
    if (chart.twins[side] >= 0 && std::isfinite(chart.prices[side])) cut.push_back(side);
  }
  return cut;
}

Cut or_all_seams(const Chart& chart, Cut cut) {
  return cut.empty() ? all_seams(chart) : std::move(cut);
}

Cut darts_to_triangles(const Chart& chart, std::span<const std::pair<Index, double>> excesses) {
  std::vector<DartTip> tips;
  for (const auto& [t, strain] : excesses) {
    for (const Index v : chart.sheet.triangles[t]) tips.push_back({v, strain, true});
  }
  return darts(chart, tips, 0, 0);
}

// A hole that crosses anything is opened to the rim first.
Cut cut_against_crossings(const Chart& chart, std::span<const RimPair> crossings) {
  std::vector<bool> is_on_rim(chart.map.size());
  for (const Index v : chart.loops[0]) is_on_rim[v] = true;
  std::vector<DartTip> tips;
  for (const RimPair& pair : crossings) {
    for (const Index v : pair) {
      if (!is_on_rim[v]) tips.push_back({v, 1, true});
    }
  }
  const Cut cut = tips.empty() ? parting_chords(chart, crossings) : darts(chart, tips, 0, 0);
  return cut.empty() ? halving_chord(chart) : cut;
}

}  // namespace

Strains strains_of(const Chart& chart, double limit, double slack) {
  Strains strains;
  double sum = 0, area = 0;
  for (Index t = 0; t < std::ssize(chart.triangles); ++t) {
    const auto [a, b, c] = chart.sheet.triangles[t];
    const Sides rest = sides_of(chart.sheet.corners(t));
    const Sides image = sides_of(chart.map[a], chart.map[b], chart.map[c]);
    if (!(image.determinant() > slack * image.norm())) {
      strains.excesses.emplace_back(t, INFINITY);
    } else if (!is_degenerate(rest)) {
      const Vec2 stretches = signed_stretches(rest, image);
      const Vec2 both = (stretches - stretches.cwiseInverse()).cwiseAbs() / 2;
      if (both.maxCoeff() > limit) strains.excesses.emplace_back(t, both.maxCoeff());
      sum += rest.determinant() * both.cwiseMin(limit).squaredNorm() / 2;
      area += rest.determinant();
    }
  }
  strains.distortion = area > 0 ? std::sqrt(sum / area) : 0;
  return strains;
}

bool Tailor::is_one_to_one(const Chart& chart) const {
  return !chart.map.empty() && strains_of(chart, INFINITY, slack()).excesses.empty() &&
         boundary_crossings(chart.loops, chart.map, 1, slack()).empty();
}

bool Tailor::sprawls(const SmallestBox& box, double area) const {
  return box.length > kLongestBox * std::sqrt(whole_area_) ||
         box.length * box.width - area > kOwnWaste * area + kWholeWaste * whole_area_;
}

Cut Tailor::darts_to_peaks(const Chart& chart, const Shrinkage& shrinkage, bool must_gain) const {
  std::vector<DartTip> tips;
  for (const Peak& peak : shrinkage.peaks())
    tips.push_back({peak.vertex, peak.gain, peak.strain > kStrainOfBound * bound_});
  const double bargain = kBargain * bound_ * bound_ * std::sqrt(whole_area_);
  return darts(chart, tips, bargain, must_gain ? kShareOfBestDart : 0);
}

Cut Tailor::next_cut(Chart& chart) const {
  if (chart.loops.empty()) return or_all_seams(chart, opening_cut(chart));
  const Shrinkage shrinkage(chart);
  const double foretold = shrinkage.distortion() / bound_;
  // Handles wait for the first darts, from which their loops are shorter.
  const bool has_handles = genus_of(chart.sheet, chart.loops) > 0;
  if (!has_handles || foretold > 4) {
    if (Cut cut = darts_to_peaks(chart, shrinkage, foretold > kSurelyOver); !cut.empty())
      return cut;
  }
  if (has_handles) return or_all_seams(chart, handle_cuts(chart));
  chart.map = shrinkage.guess();
  return cut_against_flaws(chart);
}

Cut Tailor::cut_against_flaws(const Chart& chart) const {
  const Strains strains = strains_of(chart, kStrainOfBound * bound_, slack());
  if (strains.distortion > bound_ || !strains.excesses.empty()) {
    Cut cut = darts_to_triangles(chart, strains.excesses);
    if (strains.distortion > bound_) append(cut, darts_to_peaks(chart, Shrinkage(chart), true));
    return or_all_seams(chart, cut.empty() ? halving_chord(chart) : cut);
  }
  if (const auto crossings = boundary_crossings(chart.loops, chart.map, 10'000, slack());
      !crossings.empty()) {
    return or_all_seams(chart, cut_against_crossings(chart, crossings));
  }
  // A piece that needs no other seam may be twice as long and wide. A cut lengthwise gains nothing.
  const SmallestBox box = smallest_box(outline_of(chart.loops, chart.map)[0]);
  const double leniency = chart.has_seam ? 1 : 2;
  if (!sprawls({box.along, box.length / leniency, box.width / leniency}, chart.area)) return {};
  return halving_chord(chart, 0.8 * box.length);
}

// Each round costs as much as the whole chart. So one that has had its rounds is also halved, which
// keeps the time about linear on a rough surface.
std::vector<Chart> Tailor::cut_to_fit(Pattern& pattern, std::vector<Chart> charts) const {
  std::vector<Chart> fitting;
  std::vector<int> rounds_left(charts.size(), kFirstRounds);
  while (!charts.empty()) {
    Chart chart = std::move(charts.back());
    const int rounds = std::max(0, rounds_left.back() - 1);
    charts.pop_back();
    rounds_left.pop_back();
    Cut cut = next_cut(chart);
    if (cut.empty()) {
      fitting.push_back(std::move(chart));
      continue;
    }
    if (rounds == 0 && genus_of(chart.sheet, chart.loops) > 0) {
      append(cut, handle_cuts(chart));
    } else if (rounds == 0) {
      if (chart.map.empty()) chart.map = Shrinkage(chart).guess();
      append(cut, halving_chord(chart));
    }
    for (Chart& piece : pattern.pieces_after(chart, cut)) {
      const double halvings = std::log2(1.0 * chart.triangles.size() / piece.triangles.size());
      rounds_left.push_back(rounds + static_cast<int>(kEarnedRounds * halvings));
      charts.push_back(std::move(piece));
    }
  }
  return fitting;
}

}  // namespace pliant::atlas
