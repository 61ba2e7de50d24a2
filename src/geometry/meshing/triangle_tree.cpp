#include "geometry/meshing/triangle_tree.hpp"

#include <cmath>
#include <numbers>

namespace pliant::meshing {
namespace {

constexpr double kGrazingWeight = 1e-5;  // a barycentric one, below which an edge counts as hit

struct Piercing {
  Index triangle;
  double distance;
  bool is_exit, grazes;
};

// Van Oosterom and Strackee's formula.
double solid_angle(const Triangle& triangle, const Vec3& eye) {
  const Vec3 a = triangle.a - eye, b = triangle.b - eye, c = triangle.c - eye;
  const double la = a.norm(), lb = b.norm(), lc = c.norm();
  return 2 * std::atan2(a.dot(b.cross(c)),
                        la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb);
}

std::vector<Triangle> triangles_at(std::span<const Vec3> points, std::span<const Face> faces) {
  std::vector<Triangle> triangles;
  triangles.reserve(faces.size());
  for (const Face& face : faces) triangles.push_back(Triangle::of(points, face));
  return triangles;
}

}  // namespace

Vec3 nearest_on_segment(const Vec3& point, const Vec3& a, const Vec3& b) {
  const double along = (point - a).dot(b - a), whole = (b - a).squaredNorm();
  if (along <= 0) return a;
  return along >= whole ? b : Vec3(a + along / whole * (b - a));
}

// Built from a corner and edges, so that a coordinate which the corners share is kept exactly.
Vec3 Triangle::nearest(const Vec3& point) const {
  const Vec3 ab = b - a, ac = c - a, offset = point - a, across = ab.cross(ac);
  const double u = offset.cross(ac).dot(across), v = ab.cross(offset).dot(across);
  const double whole = across.squaredNorm();
  if (u > 0 && v > 0 && u + v < whole) return a + (u / whole * ab + v / whole * ac);
  Vec3 best = nearest_on_segment(point, b, c);
  for (const Vec3& other : {nearest_on_segment(point, a, b), nearest_on_segment(point, a, c)}) {
    if ((other - point).squaredNorm() < (best - point).squaredNorm()) best = other;
  }
  return best;
}

Triangle Triangle::with_tip_first() const {
  Triangle t = *this;
  while ((t.b - t.c).norm() > std::min((t.a - t.b).norm(), (t.a - t.c).norm())) t = {t.b, t.c, t.a};
  return t;
}

TriangleTree::TriangleTree(std::span<const Vec3> points, std::span<const Face> faces)
    : triangles_(triangles_at(points, faces)),
      tree_(BoxTree::over(triangles_,
                          [](const Triangle& t) { return Bounds(t.a).extend(t.b).extend(t.c); })) {
  const auto& nodes = tree_.nodes();
  dipoles_.resize(nodes.size());
  std::vector<double> areas(nodes.size());
  for (size_t n = nodes.size(); n-- > 0;) {
    const Bounds& box = nodes[n].box;
    Vec3 moment = Vec3::Zero(), area_vector = Vec3::Zero();
    const auto add = [&](const Vec3& centre, const Vec3& vector, double area) {
      moment += area * (centre - box.min());
      area_vector += vector;
      areas[n] += area;
    };
    if (nodes[n].second == 0) {
      for (const Index t : tree_.items(nodes[n])) {
        const Vec3 vector = triangles_[t].area_vector();
        add(triangles_[t].centroid(), vector, vector.norm());
      }
    } else {
      for (const size_t child : {n + 1, static_cast<size_t>(nodes[n].second)}) {
        add(dipoles_[child].centre, dipoles_[child].area_vector, areas[child]);
      }
    }
    const Vec3 centre = areas[n] > 0 ? Vec3(box.min() + moment / areas[n]) : box.min();
    dipoles_[n] = {centre, area_vector,
                   (centre - box.min()).cwiseMax(box.max() - centre).squaredNorm()};
  }
}

std::optional<TriangleTree::Hit> TriangleTree::nearest_within(const Vec3& point,
                                                              double reach) const {
  std::optional<Hit> best;
  double reach_squared = reach * reach;
  tree_.search_near(point, reach_squared, [&](Index t) {
    const Vec3 foot = triangles_[t].nearest(point);
    const double distance_squared = (foot - point).squaredNorm();
    if (distance_squared >= reach_squared) return;
    reach_squared = distance_squared;
    best = {foot, std::sqrt(distance_squared), t};
  });
  return best;
}

template <class Visit>
void TriangleTree::cast(const Vec3& origin, const Vec3& direction, const double& reach,
                        Visit visit) const {
  const Eigen::Array3d slowness = (direction.array() == 0).select(1e100, 1 / direction.array());
  const auto crosses = [&](Index n) {
    const Eigen::Array3d low = (tree_.nodes()[n].box.min() - origin).array() * slowness;
    const Eigen::Array3d high = (tree_.nodes()[n].box.max() - origin).array() * slowness;
    return std::max(low.min(high).maxCoeff(), 0.0) <=
           (1 + kGrazingWeight) * std::min(low.max(high).minCoeff(), reach);
  };
  tree_.search(crosses, [&](Index t) {
    const Vec3 a = triangles_[t].a - origin, b = triangles_[t].b - origin,
               c = triangles_[t].c - origin;
    const Vec3 sides(b.cross(c).dot(direction), c.cross(a).dot(direction),
                     a.cross(b).dot(direction));
    const double least_weight = (sides / sides.sum()).minCoeff();
    const double distance = a.dot(b.cross(c)) / sides.sum();
    if (least_weight > -kGrazingWeight && distance > 0 && distance < reach) {
      visit(Piercing{t, distance, sides.sum() > 0, least_weight < kGrazingWeight});
    }
  });
}

std::optional<TriangleTree::Hit> TriangleTree::first_exit(const Vec3& origin, const Vec3& direction,
                                                          double reach) const {
  std::optional<Hit> first;
  cast(origin, direction, reach, [&](const Piercing& piercing) {
    if (!piercing.is_exit) return;
    reach = piercing.distance;
    first = {origin + reach * direction, reach, piercing.triangle};
  });
  return first;
}

std::optional<int> TriangleTree::net_exits(const Vec3& point) const {
  const Vec3 oblique(0.9713, 0.2017, 0.1261);
  int exits = 0;
  bool grazes = false;
  cast(point, oblique, INFINITY, [&](const Piercing& piercing) {
    exits += piercing.is_exit ? 1 : -1;
    grazes |= piercing.grazes;
  });
  return grazes ? std::nullopt : std::optional(exits);
}

double TriangleTree::winding_number(const Vec3& point) const {
  const double rough = winding_number(point, 1.6);
  return std::abs(rough - std::round(rough)) < 0.25 ? rough : winding_number(point, 5);
}

double TriangleTree::winding_number(const Vec3& point, double radii_to_afar) const {
  double angle = 0;
  const auto is_near = [&](Index n) {
    const Vec3 offset = dipoles_[n].centre - point;
    const double squared = offset.squaredNorm();
    if (squared <= radii_to_afar * radii_to_afar * dipoles_[n].radius_squared) return true;
    angle += offset.dot(dipoles_[n].area_vector) / (squared * std::sqrt(squared));
    return false;
  };
  tree_.search(is_near, [&](Index t) { angle += solid_angle(triangles_[t], point); });
  return angle / (4 * std::numbers::pi);
}

}  // namespace pliant::meshing
