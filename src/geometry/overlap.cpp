#include "geometry/overlap.hpp"

#include <Eigen/Eigenvalues>

#include <numbers>

#include "geometry/mesh.hpp"
#include "geometry/meshing/triangle_tree.hpp"

namespace pliant {
namespace {

// Above a half would not do: that holds in any bowl or bin whose normals face outward.
constexpr double kEnclosedWinding = 0.99;

// A vertex, a segment or a triangle.
struct ColliderPart {
  std::array<Vec3, 3> corners;  // the last is repeated to make three
  bool is_triangle = false;

  int side_count() const { return is_triangle ? 3 : 1; }
  const Vec3& after(int k) const { return corners[(k + 1) % 3]; }
  Bounds box() const { return bounds_of(corners); }
};

Bounds widened_by(const Bounds& box, double reach) {
  return {box.min().array() - reach, box.max().array() + reach};
}

std::vector<ColliderPart> parts_within(const Collider& collider, const Bounds& box) {
  std::vector<ColliderPart> parts;
  std::vector<bool> is_used(collider.vertices.size());
  const auto add = [&](Index a, Index b, Index c) {
    is_used[a] = is_used[b] = is_used[c] = true;
    const ColliderPart part{{collider.vertices[a], collider.vertices[b], collider.vertices[c]},
                            b != c};
    if (box.intersects(part.box())) parts.push_back(part);
  };
  for (const auto& [a, b, c] : collider.triangles) add(a, b, c);
  for (const auto& [a, b] : collider.segments) add(a, b, b);
  for (Index v = 0; v < std::ssize(is_used); ++v) {
    if (!is_used[v]) add(v, v, v);
  }
  return parts;
}

// A point of ab within reach of cd.
std::optional<Vec3> near_segment(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d,
                                 double reach) {
  const Vec3 across = (b - a).cross(d - c);
  const double whole = across.squaredNorm();
  const double along = whole > 0 ? (c - a).cross(d - c).dot(across) / whole : 0;
  const Vec3 on_cd = meshing::nearest_on_segment(a + std::clamp(along, 0.0, 1.0) * (b - a), c, d);
  const Vec3 on_ab = meshing::nearest_on_segment(on_cd, a, b);
  return (on_ab - on_cd).norm() <= reach ? std::optional(on_ab) : std::nullopt;
}

// Where a side of `part` pierces the triangle, or a corner is within reach of its face.
std::optional<Vec3> near_face(const ColliderPart& part, const ColliderPart& triangle,
                              double reach) {
  const auto& [a, b, c] = triangle.corners;
  const Vec3 across = (b - a).cross(c - a);
  if (across.isZero(0)) return std::nullopt;
  const Vec3 normal = across.normalized();
  const auto is_over = [&](const Vec3& p) {
    for (int k = 0; k < 3; ++k) {
      const Vec3& corner = triangle.corners[k];
      if ((triangle.after(k) - corner).cross(p - corner).dot(normal) < 0) return false;
    }
    return widened_by(triangle.box(), reach).contains(p);  // a sliver's signs are round-off
  };
  for (int k = 0; k < 3; ++k) {
    const Vec3 &p = part.corners[k], &q = part.after(k);
    const double p_height = normal.dot(p - a), q_height = normal.dot(q - a);
    if (std::abs(p_height) <= reach && is_over(p)) return p - p_height * normal;
    if (p_height * q_height >= 0) continue;
    Vec3 crossing = p + p_height / (p_height - q_height) * (q - p);
    if (is_over(crossing)) return crossing;
  }
  return std::nullopt;
}

std::optional<Vec3> near_part(const ColliderPart& one, const ColliderPart& other, double reach) {
  if (const auto point = near_face(other, one, reach)) return point;
  if (const auto point = near_face(one, other, reach)) return point;
  for (int i = 0; i < one.side_count(); ++i) {
    for (int j = 0; j < other.side_count(); ++j) {
      const auto point =
          near_segment(one.corners[i], one.after(i), other.corners[j], other.after(j), reach);
      if (point) return point;
    }
  }
  return std::nullopt;
}

std::optional<Vec3> find_near_parts(std::span<const ColliderPart> ones,
                                    std::span<const ColliderPart> others, double reach) {
  const auto tree = meshing::BoxTree::over(others, [](const ColliderPart& p) { return p.box(); });
  std::optional<Vec3> point;
  for (const ColliderPart& one : ones) {
    const Bounds box = widened_by(one.box(), reach);
    tree.search_box(box, [&](Index k) {
      if (!point && box.intersects(others[k].box())) point = near_part(one, others[k], reach);
    });
    if (point) break;
  }
  return point;
}

// One vertex of each connected piece, if it is in the box.
std::vector<Vec3> piece_vertices_within(const Collider& collider, const Bounds& box) {
  meshing::Unions pieces =
      meshing::connected_vertices(collider.vertices.size(), collider.triangles);
  for (const auto& [a, b] : collider.segments) pieces.join(a, b);
  std::vector<Vec3> points;
  for (Index v = 0; v < std::ssize(collider.vertices); ++v) {
    if (pieces.find(v) == v && box.contains(collider.vertices[v]))
      points.push_back(collider.vertices[v]);
  }
  return points;
}

// The angles that the segments fill add up to whole turns across a ray, and those of loose ends.
std::optional<Vec3> find_in_outline(std::span<const Vec3> points, const Collider& outline) {
  const std::vector<Vec3>& at = outline.vertices;
  std::vector<int> arrivals(at.size());
  for (const auto& [a, b] : outline.segments) {
    --arrivals[a];
    ++arrivals[b];
  }
  std::vector<Index> loose_ends;
  for (Index v = 0; v < std::ssize(at); ++v) {
    if (arrivals[v] != 0) loose_ends.push_back(v);
  }
  const auto tree = meshing::BoxTree::over(
      outline.segments, [&](const meshing::Edge& e) { return Bounds(at[e[0]]).extend(at[e[1]]); });
  for (const Vec3& p : points) {
    double winding = 0;
    tree.search_box({p, Vec3(INFINITY, p.y(), p.z())}, [&](Index s) {
      const Vec3 a = at[outline.segments[s][0]] - p, b = at[outline.segments[s][1]] - p;
      const bool rises = a.y() < 0;
      if (rises != (b.y() < 0) && rises == (a.cross(b).z() > 0)) winding += rises ? 1 : -1;
    });
    for (const Index v : loose_ends) {
      const Vec3 end = at[v] - p;
      const double turns = std::atan2(std::abs(end.y()), end.x()) / (2 * std::numbers::pi);
      winding += arrivals[v] * (end.y() < 0 ? 1 - turns : turns);
    }
    if (winding > kEnclosedWinding) return p;
  }
  return std::nullopt;
}

std::optional<Vec3> find_inside(const Collider& inner, const Collider& outer) {
  const std::vector<Vec3> points = piece_vertices_within(inner, bounds_of(outer.vertices));
  if (points.empty() || outer.radius > 0) return std::nullopt;
  if (outer.dimension == 2) return find_in_outline(points, outer);
  if (outer.triangles.empty()) return std::nullopt;
  const meshing::TriangleTree tree(outer.vertices, outer.triangles);
  for (const Vec3& p : points) {
    if (tree.winding_number(p) > 0.5 && tree.winding_number(p, 50) > kEnclosedWinding) return p;
  }
  return std::nullopt;
}

// Least squares for n · d = −1. Where d grows too long, its least determined part gives way.
Vec3 offset_behind(std::span<const Vec3> normals) {
  Mat3 moment = Mat3::Zero();
  Vec3 sum = Vec3::Zero();
  for (const Vec3& normal : normals) {
    moment += normal * normal.transpose();
    sum += normal;
  }
  const Eigen::SelfAdjointEigenSolver<Mat3> axes(moment);
  constexpr double kLongest = 3;
  Vec3 offset = Vec3::Zero();
  for (int k = 2; k >= 0 && axes.eigenvalues()[k] > 1e-6 * axes.eigenvalues()[2]; --k) {
    const Vec3 axis = axes.eigenvectors().col(k);
    const double room = std::sqrt(std::max(0.0, kLongest * kLongest - offset.squaredNorm()));
    offset -= std::clamp(axis.dot(sum) / axes.eigenvalues()[k], -room, room) * axis;
  }
  return offset;
}

}  // namespace

std::optional<Vec3> find_overlap(const Collider& body, const Collider& other) {
  if (body.vertices.empty() || other.vertices.empty()) return std::nullopt;
  const Bounds body_box = bounds_of(body.vertices), other_box = bounds_of(other.vertices);
  const Bounds both = body_box.merged(other_box);
  const double round_off = 1e-14 * both.max().cwiseMax(-both.min()).maxCoeff();
  const double reach = body.radius + other.radius + round_off;
  if (!body_box.intersects(widened_by(other_box, reach))) return std::nullopt;

  if (const auto point = find_near_parts(parts_within(body, widened_by(other_box, reach)),
                                         parts_within(other, widened_by(body_box, reach)), reach)) {
    return point;
  }
  if (const auto point = find_inside(body, other)) return point;
  return find_inside(other, body);
}

std::vector<Vec3> inward_offsets(const Collider& collider) {
  const std::vector<Vec3>& at = collider.vertices;
  if (collider.radius > 0) return {at.size(), Vec3::Zero()};
  std::vector<std::vector<Vec3>> normals(at.size());
  const auto add = [&](const auto& facet, const Vec3& outward) {
    if (outward.isZero(0)) return;
    const Vec3 normal = outward.normalized();
    const auto is_same = [&](const Vec3& known) { return known.dot(normal) > 1 - 1e-6; };
    for (const Index v : facet) {
      if (std::ranges::none_of(normals[v], is_same)) normals[v].push_back(normal);
    }
  };
  if (collider.dimension == 2) {
    for (const auto& ends : collider.segments)
      add(ends, (at[ends[1]] - at[ends[0]]).cross(Vec3::UnitZ()));
  } else {
    for (const auto& face : collider.triangles)
      add(face, meshing::Triangle::of(at, face).area_vector());
  }
  std::vector<Vec3> offsets(at.size());
  std::ranges::transform(normals, offsets.begin(), offset_behind);
  return offsets;
}

}  // namespace pliant
