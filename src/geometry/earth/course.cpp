#include "geometry/earth/course.hpp"

#include <algorithm>
#include <cmath>

namespace pliant {
namespace {

constexpr double kLongestStep = 0.25;
constexpr double kMeridianSlack = 0.011;  // some files stop at ±179.99°

bool is_pole(const LonLat& place) { return std::abs(place.y()) == 90; }
bool runs_along_pole(const LonLat& a, const LonLat& b) { return is_pole(a) && a.y() == b.y(); }

// Such edges only close a polygon that was cut to fit a rectangle.
bool is_on_rectangle(const LonLat& a, const LonLat& b) {
  const auto is_on_side = [](const LonLat& p) {
    return std::abs(std::remainder(p.x() - 180, 360)) < 1e-6;
  };
  return runs_along_pole(a, b) || (is_on_side(a) && is_on_side(b) && std::abs(a.x() - b.x()) < 180);
}

// ∫ sin(latitude) d(longitude)
double sine_integral(const LonLat& a, const LonLat& b) {
  const Vec2 span = kRadiansPerDegree * (b - a);
  const double half = span.y() / 2;
  return span.x() * std::sin(kRadiansPerDegree * a.y() + half) *
         (half == 0 ? 1 : std::sin(half) / half);
}

// An edge from −180° to 180° is no jump where it is the side of a band around the Earth. There the
// course comes along the meridian and goes back along it, which beside a jump would be pointless.
bool is_jump(const Course& course, size_t edge, bool is_ring) {
  const size_t size = course.size();
  const auto at = [&](int k) -> const LonLat& { return course[(edge + size + k) % size]; };
  const double step = std::abs(at(1).x() - at(0).x());
  if (step < kLeastJump || runs_along_pole(at(0), at(1))) return false;
  if (std::abs(step - 360) > 2 * kMeridianSlack) return true;
  if (!is_ring && (edge == 0 || edge + 2 == size)) return size > 2;
  const Vec2 before = at(0) - at(-1), after = at(2) - at(1);
  return std::max(std::abs(before.x()), std::abs(after.x())) > kMeridianSlack ||
         before.y() * after.y() >= 0;
}

// A ring ends at its first place again, which around a pole is a full turn away.
Course without_jumps(Course course, bool is_ring) {
  course.erase(std::unique(course.begin(), course.end()), course.end());
  if (is_ring && course.size() > 1 && course.front() == course.back()) course.pop_back();
  if (course.size() < 2) return {};
  Course joined{course[0]};
  double shift = 0;
  for (size_t edge = 0; edge < course.size() - (is_ring ? 0 : 1); ++edge) {
    const LonLat& to = course[(edge + 1) % course.size()];
    if (is_jump(course, edge, is_ring))
      shift -= 360 * std::round((to.x() - course[edge].x()) / 360);
    joined.emplace_back(to.x() + shift, to.y());
  }
  return joined;
}

bool circles_a_pole(const Course& ring) { return ring.front() != ring.back(); }

// The mean z of a ring around a pole.
double height_of_ring(const Course& ring) {
  double sum = 0;
  for (size_t k = 1; k < ring.size(); ++k) sum += sine_integral(ring[k - 1], ring[k]);
  return sum / (kRadiansPerDegree * (ring.back().x() - ring.front().x()));
}

// The one that the outer ring touches, or that is on the side of a hole, or else the nearer one.
double enclosed_pole(const std::vector<Course>& polygon) {
  const Course& outer = polygon[0];
  const auto touch = std::ranges::find_if(outer, is_pole);
  if (touch != outer.end()) return touch->y();
  const auto hole = std::find_if(polygon.begin() + 1, polygon.end(), circles_a_pole);
  const double height = height_of_ring(outer);
  return std::copysign(90.0, hole == polygon.end() ? height : height_of_ring(*hole) - height);
}

void add_borders(const Course& ring, std::vector<Course>& lines) {
  for (size_t first = 0, k = 1; k <= ring.size(); ++k) {
    if (k < ring.size() && !is_on_rectangle(ring[k - 1], ring[k])) continue;
    if (k > first + 1) lines.emplace_back(ring.begin() + first, ring.begin() + k);
    first = k;
  }
}

}  // namespace

Vec3 direction_of(const LonLat& place) {
  const Vec2 angles = kRadiansPerDegree * place;
  const double radius = is_pole(place) ? 0 : std::cos(angles.y());
  return {radius * std::cos(angles.x()), radius * std::sin(angles.x()), std::sin(angles.y())};
}

LonLat place_toward(const Vec3& direction) {
  return LonLat(std::atan2(direction.y(), direction.x()),
                std::atan2(direction.z(), direction.head<2>().norm())) /
         kRadiansPerDegree;
}

double globe_area(const Course& ring) {
  double area = 0;
  for (size_t k = 0; k < ring.size(); ++k)
    area -= sine_integral(ring[k], ring[(k + 1) % ring.size()]);
  return area;
}

Course in_short_steps(const Course& course, bool is_ring) {
  Course fine;
  for (size_t k = 0; k < course.size(); ++k) {
    fine.push_back(course[k]);
    if (!is_ring && k + 1 == course.size()) break;
    const Vec2 span = course[(k + 1) % course.size()] - course[k];
    const double steps = std::ceil(span.cwiseAbs().maxCoeff() / kLongestStep);
    for (int step = 1; step < steps; ++step) fine.emplace_back(course[k] + step / steps * span);
  }
  return fine;
}

void EarthOutline::add_line(Course line) {
  line = without_jumps(std::move(line), false);
  if (!line.empty()) lines.push_back(std::move(line));
}

void EarthOutline::add_polygon(std::vector<Course> polygon) {
  for (Course& ring : polygon) ring = without_jumps(std::move(ring), true);
  if (polygon.empty() || polygon[0].empty()) return;
  std::erase_if(polygon, [](const Course& ring) { return ring.empty(); });
  const bool is_polar = circles_a_pole(polygon[0]);
  const double outer_pole = is_polar ? enclosed_pole(polygon) : 0;
  for (bool is_outer = true; Course & ring : polygon) {
    add_borders(ring, lines);
    if (circles_a_pole(ring)) {
      const double pole = is_polar ? outer_pole : enclosed_pole({ring});
      ring.insert(ring.end(), {LonLat(ring.back().x(), pole), LonLat(ring.front().x(), pole)});
    }
    if ((globe_area(ring) > 0) != std::exchange(is_outer, false)) std::ranges::reverse(ring);
    rings.push_back(std::move(ring));
  }
}

}  // namespace pliant
