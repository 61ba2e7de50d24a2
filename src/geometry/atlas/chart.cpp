#include "geometry/atlas/chart.hpp"

#include <cmath>

#include "geometry/meshing/unions.hpp"

namespace pliant::atlas {
namespace {

constexpr double kHalfPriceFold = 0.5;  // radians

double side_length(const Sheet& sheet, Index side) {
  return (sheet.vertices[head_of(sheet, side)] - sheet.vertices[tail_of(sheet, side)]).norm();
}

// A seam is cheap along a crease, where it hardly shows.
double seam_price(const Sheet& sheet, Index side, Index twin) {
  const auto normal_at = [&](Index s) -> Vec3 {
    const auto [a, b, c] = sheet.corners(s / 3);
    return (b - a).cross(c - a).normalized();
  };
  const Vec3 one = normal_at(side), other = normal_at(twin);
  const double fold = std::atan2(one.cross(other).norm(), one.dot(other)) / kHalfPriceFold;
  return side_length(sheet, side) / (1 + fold * fold);
}

std::vector<Index> twin_sides(const Sheet& sheet) {
  std::vector<Index> twins(3 * sheet.triangles.size(), -1);
  const auto across = neighbours_of(sheet);
  for (Index side = 0; side < std::ssize(twins); ++side) {
    const Index other = across[side / 3][side % 3];
    for (Index twin = 3 * other; other >= 0 && twin < 3 * other + 3; ++twin) {
      if (tail_of(sheet, twin) == head_of(sheet, side)) twins[side] = twin;
    }
  }
  return twins;
}

}  // namespace

Pattern::Pattern(const Sheet& whole, std::span<const Index> face_of)
    : whole_(whole),
      twins_(twin_sides(whole)),
      prices_(twins_.size()),
      is_cut_(twins_.size()),
      places_(whole.triangles.size()) {
  for (Index side = 0; side < std::ssize(twins_); ++side) {
    const Index other = twins_[side];
    if (other < side) continue;
    const bool is_diagonal = face_of[side / 3] == face_of[other / 3];
    prices_[side] = prices_[other] = is_diagonal ? INFINITY : seam_price(whole, side, other);
  }
  free_rings(face_of);
}

// No seam could reach what lies in the hole of a polygon, so such a one is cut out at once.
void Pattern::free_rings(std::span<const Index> face_of) {
  meshing::Unions polygons(face_of.size());
  std::vector<bool> is_ring(std::ranges::max(face_of) + 1);
  for (Index side = 0; side < std::ssize(twins_); ++side) {
    if (std::isinf(prices_[side]) && side < twins_[side] &&
        !polygons.join(side / 3, twins_[side] / 3))
      is_ring[face_of[side / 3]] = true;
  }
  for (Index side = 0; side < std::ssize(twins_); ++side) {
    if (is_ring[face_of[side / 3]]) cut(side);
  }
}

double Pattern::seam_length() const {
  double twice = 0;
  for (Index side = 0; side < std::ssize(twins_); ++side) {
    if (is_cut_[side]) twice += side_length(whole_, side);
  }
  return twice / 2;
}

void Pattern::cut(Index side) {
  if (twins_[side] >= 0 && std::isfinite(prices_[side]))
    is_cut_[side] = is_cut_[twins_[side]] = true;
}

void Pattern::sew(Index side) { is_cut_[side] = is_cut_[twins_[side]] = false; }

std::vector<Chart> Pattern::charts_of(std::span<const Index> triangles) {
  for (const Index t : triangles) places_[t] = -1;
  std::vector<Chart> charts;
  for (const Index t : triangles) {
    if (places_[t] < 0) charts.push_back(chart_around(t));
  }
  return charts;
}

std::vector<Chart> Pattern::pieces_after(const Chart& chart, const Cut& sides) {
  for (const Index side : sides) cut(chart.side_in_whole(side));
  return charts_of(chart.triangles);
}

Chart Pattern::chart_around(Index seed) {
  Chart chart{.triangles = {seed}};
  places_[seed] = 0;
  for (Index side = 0; side < 3 * std::ssize(chart.triangles); ++side) {
    const Index own = chart.side_in_whole(side), other = is_cut_[own] ? -1 : twins_[own];
    if (other >= 0 && places_[other / 3] < 0) {
      places_[other / 3] = static_cast<Index>(chart.triangles.size());
      chart.triangles.push_back(other / 3);
    }
    chart.has_seam |= is_cut_[own];
    chart.twins.push_back(other < 0 ? -1 : 3 * places_[other / 3] + other % 3);
    chart.prices.push_back(other < 0 ? 0 : prices_[own]);
  }

  // A vertex for each fan of corners. A corner has the number of the side that starts there.
  meshing::Unions fans(chart.twins.size());
  for (Index side = 0; side < std::ssize(chart.twins); ++side) {
    if (chart.twins[side] >= 0) fans.join(side, next_side(chart.twins[side]));
  }
  Sheet& sheet = chart.sheet;
  sheet.triangles.resize(chart.triangles.size());
  for (Index side = 0; const Index vertex : fans.numbered()) {
    if (vertex == std::ssize(sheet.vertices))
      sheet.vertices.push_back(whole_.vertices[tail_of(whole_, chart.side_in_whole(side))]);
    sheet.triangles[side / 3][side % 3] = vertex;
    ++side;
  }
  chart.loops = boundary_loops(sheet);
  chart.area = sheet.area();
  return chart;
}

}  // namespace pliant::atlas
