#include "geometry/wrapping/membrane.hpp"

#include "base/sort_unique.hpp"

namespace pliant::wrapping {
namespace {

using meshing::Triangle;

constexpr double kBinSide = 3;
constexpr double kWorstQuality = 0.25;
constexpr double kClearance = 0.06;
constexpr double kSmallestMove = 0.04;
constexpr double kDeepestDent = 0.2;   // in edges
constexpr double kLengthPerBulge = 3;  // what a bulge counts for, against the length of an edge

// 1 if it is equilateral, 0 if it has no area.
double quality_of(const Triangle& t) {
  return 4 * std::sqrt(3.0) * t.area_vector().norm() /
         ((t.b - t.a).squaredNorm() + (t.c - t.b).squaredNorm() + (t.a - t.c).squaredNorm());
}

meshing::Face starting_at(meshing::Face face, Index vertex) {
  std::ranges::rotate(face, std::ranges::find(face, vertex));
  return face;
}

// A triangle as it is seen along z.
class Shadow {
 public:
  Shadow(const Triangle& t, const Mat3& view) {
    const Triangle seen{view * t.a, view * t.b, view * t.c};
    const Vec3 normal = (seen.b - seen.a).cross(seen.c - seen.a);
    const Vec3 slope = Vec3::UnitZ() / normal.z();
    corner_ = seen.a;
    to_b_ = (seen.c - seen.a).cross(slope);
    to_c_ = slope.cross(seen.b - seen.a);
    to_height_ = normal / normal.z();
    side = normal.z() > 0 ? 1 : -1;
  }

  // The barycentric coordinate of the first corner, which is positive only in the shadow.
  double share(const Vec3& point) const {
    const Eigen::Vector2d offset = (point - corner_).head<2>();
    const double b = to_b_.head<2>().dot(offset), c = to_c_.head<2>().dot(offset);
    return std::min(b, c) >= 0 ? 1 - b - c : 0;
  }
  double height(const Vec3& point) const { return to_height_.dot(point - corner_); }

  int side;  // that it shows

 private:
  Vec3 corner_, to_b_, to_c_, to_height_;
};

bool pierces(const Vec3& p, const Vec3& q, const Triangle& t, const Vec3& normal) {
  if (normal.dot(p - t.a) * normal.dot(q - t.a) > 0) return false;
  const Vec3 a = t.a - p, b = t.b - p, c = t.c - p, way = q - p;
  const Vec3 turns(way.dot(a.cross(b)), way.dot(b.cross(c)), way.dot(c.cross(a)));
  return turns.minCoeff() >= 0 || turns.maxCoeff() <= 0;
}

// Whether a side of one, with no end on the other, goes through it.
bool has_side_through(std::span<const Vec3> vertices, const meshing::Face& one,
                      const meshing::Face& other) {
  const Triangle target = Triangle::of(vertices, other);
  const Vec3 normal = target.area_vector();
  const auto is_shared = [&](Index v) { return v == other[0] || v == other[1] || v == other[2]; };
  for (int k = 0; k < 3; ++k) {
    const Index p = one[k], q = one[(k + 1) % 3];
    if (!is_shared(p) && !is_shared(q) && pierces(vertices[p], vertices[q], target, normal))
      return true;
  }
  return false;
}

}  // namespace

Membrane::Membrane(const Surface& start, std::span<const Vec3> points, const Block3& grid)
    : vertices_(start.vertices),
      stars_(vertices_.size()),
      grid_{grid},
      bin_grid_{
          {grid.counts / static_cast<int>(kBinSide) + 1}, Vec3::Zero(), Vec3::Constant(kBinSide)},
      points_(points.size()),
      first_points_(grid.size() + 1),
      bins_(bin_grid_.size()) {
  for (const Vec3& point : points) ++first_points_[grid_.index(grid_.voxel_of(point))];
  std::partial_sum(first_points_.begin(), first_points_.end(), first_points_.begin());
  for (const Vec3& point : points)
    points_[--first_points_[grid_.index(grid_.voxel_of(point))]] = point;
  for (const Face& face : start.triangles) add(face);
  vertices_.emplace_back(Vec3::Zero());
  stars_.emplace_back();
}

Surface Membrane::surface() const {
  Surface result;
  std::vector<Index> numbers;
  for (size_t v = 0; v < vertices_.size(); ++v) {
    numbers.push_back(static_cast<Index>(result.vertices.size()));
    if (!stars_[v].empty()) result.vertices.push_back(vertices_[v]);
  }
  for (size_t f = 0; f < faces_.size(); ++f) {
    const auto [a, b, c] = faces_[f];
    if (!boxes_[f].isEmpty()) result.triangles.push_back({numbers[a], numbers[b], numbers[c]});
  }
  return result;
}

Bounds Membrane::box(const Face& face) const {
  return Bounds(vertices_[face[0]]).extend(vertices_[face[1]]).extend(vertices_[face[2]]);
}

double Membrane::worst_quality(std::span<const Face> faces) const {
  double worst = 1;
  for (const Face& face : faces) worst = std::min(worst, quality_of(triangle(face)));
  return worst;
}

std::vector<meshing::Edge> Membrane::edges() const {
  std::vector<meshing::Edge> all;
  for (Index v = 0; v < std::ssize(stars_); ++v) {
    for (const Index f : stars_[v]) {
      if (const Index next = starting_at(faces_[f], v)[1]; v < next) all.push_back({v, next});
    }
  }
  return all;
}

Index Membrane::opposite(Index from, Index to) const {
  for (const Index f : stars_[from]) {
    if (const Face face = starting_at(faces_[f], from); face[1] == to) return face[2];
  }
  return -1;
}

template <class Visit>
void Membrane::for_each_bin(const Bounds& bounds, Visit visit) {
  for_each_voxel(bin_grid_.voxel_of(bounds.min()), bin_grid_.voxel_of(bounds.max()),
                 [&](const Voxel& v) { visit(bins_[bin_grid_.index(v)]); });
}

void Membrane::add(const Face& face) {
  const auto number = static_cast<Index>(faces_.size());
  faces_.push_back(face);
  for (const Index v : face) stars_[v].push_back(number);
  for_each_bin(boxes_.emplace_back(box(face)), [&](auto& bin) { bin.push_back(number); });
  ++size_;
}

void Membrane::coarsen(double reach, Index triangles) {
  // A collapse renames its ends, which spares their other edges until the next round.
  for (int round = 0; round < 2; ++round) {
    std::vector<std::pair<double, meshing::Edge>> short_edges;
    for (const auto& [a, b] : edges()) {
      const double length = (vertices_[a] - vertices_[b]).norm();
      if (length < reach) short_edges.push_back({length, {a, b}});
    }
    std::ranges::sort(short_edges);
    for (const auto& [length, ends] : short_edges) {
      if (size_ > triangles && opposite(ends[0], ends[1]) >= 0) collapse(ends[0], ends[1], reach);
    }
  }
}

void Membrane::tighten() {
  for (const auto& [a, b] : edges()) flip(a, b);
  for (Index v = 0, count = static_cast<Index>(stars_.size()) - 1; v < count; ++v) {
    if (!stars_[v].empty()) relax(v);
  }
}

void Membrane::collapse(Index a, Index b, double reach) {
  const auto shared = std::ranges::count_if(
      stars_[a], [&](Index f) { return opposite(b, starting_at(faces_[f], a)[1]) >= 0; });
  if (shared != 2 || stars_[a].size() + stars_[b].size() <= 6) return;
  start_fan(std::array{a, b});
  const Vec3 middle = (vertices_[a] + vertices_[b]) / 2;
  const double length = (vertices_[a] - vertices_[b]).norm();
  const auto lift = least_lift(middle, (reach - length) / kLengthPerBulge);
  if (!lift) return;
  vertices_.back() = middle + *lift * view_.row(2).transpose();
  try_edit();
}

void Membrane::relax(Index vertex) {
  start_fan(std::array{vertex});
  const Vec3 start = vertices_[vertex], normal = view_.row(2);
  Vec3 drift = Vec3::Zero();
  double edge = 0;
  for (const Face& face : new_) {
    drift += (vertices_[face[1]] - start) / new_.size();
    edge += (vertices_[face[1]] - start).norm() / new_.size();
  }
  // It sinks little below its neighbours, which would leave them no room to come down.
  const double level = drift.dot(normal);
  drift -= level * normal;
  for (const double share : {0.7, 0.0}) {
    const double lowest = level - kDeepestDent * edge;
    const Vec3 base = start + share * drift + lowest * normal;
    const auto lift =
        least_lift(base, std::max(-lowest, 0.0) + kSmallestMove + 0.3 * share * drift.norm());
    if (!lift) continue;
    const double rise = lowest + *lift;
    vertices_.back() = start + share * drift + std::max(rise, 0.7 * rise) * normal;
    if ((vertices_.back() - start).norm() < kSmallestMove || try_edit()) return;
  }
}

// For better triangles and more even valences, unless it makes a crease.
void Membrane::flip(Index a, Index b) {
  const Index c = opposite(a, b), d = opposite(b, a);
  if (c < 0 || opposite(c, d) >= 0) return;
  old_faces_ = {{a, b, c}, {b, a, d}};
  new_ = {{c, a, d}, {d, b, c}};
  const auto valence = [&](Index v) { return static_cast<double>(stars_[v].size()); };
  const auto flatness = [&](const std::vector<Face>& pair) {
    return triangle(pair[0]).normal().dot(triangle(pair[1]).normal());
  };
  const double unevenness = valence(c) + valence(d) + 2 - valence(a) - valence(b);
  if (worst_quality(new_) - worst_quality(old_faces_) < 0.02 + 0.1 * unevenness ||
      flatness(new_) < std::min(0.9, flatness(old_faces_)))
    return;
  old_.clear();
  std::ranges::copy_if(stars_[a], std::back_inserter(old_),
                       [&](Index f) { return std::ranges::count(faces_[f], b) > 0; });
  face_old();
  if (!new_faces_forward()) return;
  gather_points(box(new_[0]).extend(box(new_[1])));
  try_edit();
}

void Membrane::start_fan(std::span<const Index> hubs) {
  const auto is_hub = [&](Index v) { return std::ranges::count(hubs, v) > 0; };
  old_.clear();
  old_faces_.clear();
  new_.clear();
  for (const Index hub : hubs) {
    for (const Index f : stars_[hub]) {
      const Face face = starting_at(faces_[f], hub);
      if (is_hub(face[2])) continue;  // the other hub lists it
      old_.push_back(f);
      old_faces_.push_back(face);
      if (!is_hub(face[1]))
        new_.push_back({static_cast<Index>(vertices_.size()) - 1, face[1], face[2]});
    }
  }
  face_old();
}

void Membrane::face_old() {
  Vec3 normal = Vec3::Zero();
  for (const Face& face : old_faces_) normal += triangle(face).area_vector();
  normal.normalize();
  const Vec3 across = normal.unitOrthogonal();
  view_ << across.transpose(), normal.cross(across).transpose(), normal.transpose();
}

bool Membrane::new_faces_forward() const {
  return std::ranges::all_of(
      new_, [&](const Face& face) { return view_.row(2).dot(triangle(face).normal()) > 0.02; });
}

void Membrane::gather_points(const Bounds& bounds) {
  at_risk_.clear();
  const Voxel low = grid_.voxel_of(bounds.min()), high = grid_.voxel_of(bounds.max());
  for_each_voxel(low, {low.x(), high.y(), high.z()}, [&](const Voxel& v) {
    const Index row = grid_.index(v), end = first_points_[row + high.x() - low.x() + 1];
    for (Index p = first_points_[row]; p < end; ++p) {
      if (bounds.contains(points_[p])) at_risk_.emplace_back(view_ * points_[p]);
    }
  });
}

// How far the hub must rise for the fan to cover the points that it can. The others stay at risk.
std::optional<double> Membrane::least_lift(const Vec3& hub, double highest) {
  vertices_.back() = hub;
  if (!new_faces_forward()) return std::nullopt;
  Bounds bounds(hub);
  bounds.extend(hub + (highest + kClearance) * view_.row(2).transpose());
  for (const Index f : old_) bounds.extend(boxes_[f]);
  gather_points(bounds);
  std::vector<Shadow> shadows;
  shadows.reserve(new_.size());
  for (const Face& face : new_) shadows.emplace_back(triangle(face), view_);
  double lift = 0;
  std::erase_if(at_risk_, [&](const Vec3& point) {
    for (const Shadow& shadow : shadows) {
      const double share = shadow.share(point);
      if (share <= 0) continue;
      // The corner nearest to a point leaves room over it, or else a far one would stay a spike.
      const double needed = shadow.height(point) / share;
      if (needed < highest) lift = std::max(lift, needed + (0.1 + 0.9 * share) * kClearance);
      return needed < highest;
    }
    return false;
  });
  return lift;
}

// A point stays inside if a ray from it leaves through the new faces as often as through the old.
bool Membrane::lets_points_out() const {
  std::vector<Shadow> shadows;
  shadows.reserve(old_faces_.size() + new_.size());
  for (const Face& face : old_faces_) shadows.emplace_back(triangle(face), view_);
  for (const Face& face : new_) shadows.emplace_back(triangle(face), view_).side *= -1;
  return std::ranges::any_of(at_risk_, [&](const Vec3& point) {
    int exits = 0;
    for (const Shadow& shadow : shadows) {
      if (shadow.share(point) > 0 && shadow.height(point) < 0) exits += shadow.side;
    }
    return exits != 0;
  });
}

// The new faces all face one way, and do not cross each other.
bool Membrane::crosses_itself() {
  Bounds all;
  for (const Face& face : new_) all.extend(box(face));
  nearby_faces_.clear();
  for_each_bin(all, [&](std::vector<Index>& bin) {
    std::erase_if(bin, [&](Index f) { return boxes_[f].isEmpty(); });
    for (const Index f : bin) {
      if (boxes_[f].intersects(all) && std::ranges::count(old_, f) == 0) nearby_faces_.push_back(f);
    }
  });
  sort_unique(nearby_faces_);
  return std::ranges::any_of(new_, [&](const Face& face) {
    const Bounds bounds = box(face);
    return std::ranges::any_of(nearby_faces_, [&](Index f) {
      return boxes_[f].intersects(bounds) && (has_side_through(vertices_, face, faces_[f]) ||
                                              has_side_through(vertices_, faces_[f], face));
    });
  });
}

bool Membrane::try_edit() {
  if (worst_quality(new_) < std::min(kWorstQuality, worst_quality(old_faces_)) ||
      lets_points_out() || crosses_itself())
    return false;
  for (const Index f : old_) {
    for (const Index v : faces_[f]) std::erase(stars_[v], f);
    boxes_[f].setEmpty();
    --size_;
  }
  for (const Face& face : new_) add(face);
  if (!stars_.back().empty()) {
    vertices_.emplace_back(Vec3::Zero());
    stars_.emplace_back();
  }
  return true;
}

}  // namespace pliant::wrapping
