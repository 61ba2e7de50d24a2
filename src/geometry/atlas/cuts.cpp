#include "geometry/atlas/cuts.hpp"

#include <bit>
#include <cmath>

#include "geometry/atlas/outline.hpp"
#include "geometry/atlas/routes.hpp"
#include "geometry/meshing/unions.hpp"

namespace pliant::atlas {
namespace {

// What lies along the rim before a vertex. The difference of two tells what a chord cuts off.
struct RimSums {
  Index place = 0;
  double twice_area = 0;
  std::uint64_t pairs = 0;  // a bit for each, which either of its edges toggles
};

// By vertex. Of many pairs it takes an even sample; the others are left to later chords.
std::vector<RimSums> sums_along_rim(const Chart& chart, std::span<const RimPair> pairs) {
  std::vector<RimSums> sums(chart.map.size());
  const size_t count = std::min<size_t>(pairs.size(), 64);
  for (size_t k = 0; k < count; ++k) {
    for (const Index v : pairs[k * pairs.size() / count]) sums[v].pairs ^= std::uint64_t{1} << k;
  }
  const std::vector<Index>& rim = chart.loops[0];
  RimSums running;
  for (size_t k = 0; k < rim.size(); ++k) {
    const std::uint64_t toggled = std::exchange(sums[rim[k]], running).pairs;
    ++running.place;
    running.pairs ^= toggled;
    running.twice_area += cross(chart.map[rim[k]], chart.map[rim[(k + 1) % rim.size()]]);
  }
  return sums;
}

// A detour from the rim to the rim, which cuts a flat chart in two.
struct Chord {
  Index side;
  double price;
  double width;         // between its ends
  double share;         // of the area, in the smaller part
  std::uint64_t pairs;  // that it parts
};

std::vector<Chord> chords_of(const Chart& chart, const Routes& routes,
                             std::span<const RimPair> pairs) {
  const std::vector<RimSums> sums = sums_along_rim(chart, pairs);
  const double fixed_price = 0.05 * std::sqrt(chart.area);  // so that nibbling does not pay
  std::vector<Chord> chords;
  for (Index side = 0; side < std::ssize(chart.twins); ++side) {
    const Index a = routes.source(tail_of(chart.sheet, side));
    const Index b = routes.source(head_of(chart.sheet, side));
    if (a == b || !routes.has_detour(side)) continue;
    const auto [from, to] = std::minmax(
        a, b, [&](Index one, Index other) { return sums[one].place < sums[other].place; });
    const double part =
        (sums[to].twice_area - sums[from].twice_area + cross(chart.map[to], chart.map[from])) /
        (2 * chart.area);
    chords.push_back({side, routes.detour_price(side) + fixed_price,
                      (chart.map[a] - chart.map[b]).norm(),
                      std::max(1e-6, std::min(part, 1 - part)), sums[a].pairs ^ sums[b].pairs});
  }
  return chords;
}

}  // namespace

Cut opening_cut(const Chart& chart) {
  const std::vector<Vec3>& vertices = chart.sheet.vertices;
  const auto farthest_from = [&](Index v) {
    const auto distance = [&](const Vec3& p) { return (p - vertices[v]).squaredNorm(); };
    return static_cast<Index>(std::ranges::max_element(vertices, {}, distance) - vertices.begin());
  };
  const Index end = farthest_from(0);
  Cut cut;
  Routes(chart, std::array{end}).add_route(farthest_from(end), cut);
  // A seam of one edge has no vertex at which it could open.
  for (Index side = 0; cut.size() == 1 && side < std::ssize(chart.twins); ++side) {
    if (tail_of(chart.sheet, side) == end && side != cut[0] && std::isfinite(chart.prices[side]))
      cut.push_back(side);
  }
  return cut;
}

// Joins the triangles across the dearest detours first. Those that are left over close the
// cheapest loops around handles (Erickson and Whittlesey 2005).
Cut handle_cuts(const Chart& chart) {
  const Routes routes(chart, chart.loops[0]);
  meshing::Unions joined(chart.triangles.size());
  std::vector<std::pair<double, Index>> detours;
  for (Index side = 0; side < std::ssize(chart.twins); ++side) {
    if (std::isinf(chart.prices[side])) joined.join(side / 3, chart.twins[side] / 3);
    if (routes.has_detour(side)) detours.emplace_back(routes.detour_price(side), side);
  }
  std::ranges::sort(detours, std::greater{});
  Cut cut;
  for (const auto& [price, side] : detours) {
    if (!joined.join(side / 3, chart.twins[side] / 3)) routes.add_detour(side, cut);
  }
  return cut;
}

Cut darts(const Chart& chart, std::span<const DartTip> tips, double rate, double share) {
  if (tips.empty()) return {};
  Routes routes(chart, chart.loops[0]);
  struct Offer {
    double rate, price;
    DartTip tip;
  };
  std::vector<Offer> offers;
  for (const DartTip& tip : tips) {
    const double price = routes.price(tip.vertex);
    if (price > 0 && std::isfinite(price)) offers.push_back({tip.gain / price, price, tip});
  }
  if (offers.empty()) return {};
  std::ranges::stable_sort(offers, std::greater{}, &Offer::rate);
  if (share > 0) rate = std::min(rate, share * offers[0].rate);
  Cut cut;
  for (const Offer& offer : offers) {
    // A nearer rim relieves a tip, about with the square of the distance.
    const double nearer = routes.price(offer.tip.vertex) / offer.price;
    if (nearer > 0.5 && (offer.tip.is_needed || offer.rate * nearer * nearer >= rate))
      routes.open_route(offer.tip.vertex, cut);
  }
  return cut;
}

Cut halving_chord(const Chart& chart, double widest) {
  const Routes routes(chart, chart.loops[0]);
  std::vector<Chord> chords = chords_of(chart, routes, {});
  std::erase_if(chords, [&](const Chord& chord) { return chord.width > widest; });
  Cut cut;
  const auto merit = [](const Chord& chord) { return chord.share / chord.price; };
  if (!chords.empty()) routes.add_detour(std::ranges::max(chords, {}, merit).side, cut);
  return cut;
}

// Detours never cross each other, so any of them can be cut together.
Cut parting_chords(const Chart& chart, std::span<const RimPair> pairs) {
  const Routes routes(chart, chart.loops[0]);
  std::vector<Chord> chords = chords_of(chart, routes, pairs);
  const auto merit = [](const Chord& chord) {
    return std::popcount(chord.pairs) * std::pow(chord.share, 0.25) / chord.price;
  };
  Cut cut;

  for (std::uint64_t parted = 0;;) {
    for (Chord& chord : chords) chord.pairs &= ~parted;
    std::erase_if(chords, [](const Chord& chord) { return chord.pairs == 0; });
    if (chords.empty()) return cut;
    const Chord best = std::ranges::max(chords, {}, merit);

    routes.add_detour(best.side, cut);
    parted = best.pairs;
  }
}

}  // namespace pliant::atlas
