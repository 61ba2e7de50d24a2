#include "geometry/meshing/seeds.hpp"

#include <bit>
#include <cmath>
#include <set>

namespace pliant::meshing {
namespace {

constexpr double kLatticePitch = 1.5;       // in spacings
constexpr double kLatticeClearance = 0.65;  // keeps the lattice out of the boundary's faces
constexpr double kSpacingPerWall = 3;       // in its thicknesses; wider cells would be too flat
constexpr double kThickestStem = 0.6;
constexpr double kProbesPerSpacing = 3;

class ProbeScatterer {
 public:
  ProbeScatterer(const Shape& shape, double spacing, double thinnest)
      : shape_(shape), spacing_(spacing), thinnest_(thinnest) {}

  std::vector<Probe> scatter() && {
    for (Index t = 0; t < std::ssize(shape_.skin().triangles()); ++t) {
      const Triangle& face = shape_.skin().triangles()[t];
      if (face.area_vector().isZero(0)) continue;
      // With the shortest edge opposite a, a needle is covered by one row.
      cover(t, face.with_tip_first(), {Eigen::Vector2d(0, 0), Eigen::Vector2d(1, 1)});
    }
    return std::move(probes_);
  }

 private:
  // Only a far side that faces the opposite way counts: a wedge needs no small cells at its edge.
  double spacing_at(const Vec3& point, const Vec3& normal) const {
    const auto far = shape_.skin().first_exit(point, -normal, kThickestStem * spacing_);
    if (!far || far->distance < thinnest_) return spacing_;
    const double opposition = -shape_.skin().triangles()[far->triangle].normal().dot(normal);
    if (opposition > 0.45 && is_in_stem((point + far->point) / 2, normal, far->distance)) {
      return far->distance;
    }
    return opposition > 0.98 ? std::min(kSpacingPerWall * far->distance, spacing_) : spacing_;
  }

  // Unlike a wall, a stem is thin in a second direction too.
  bool is_in_stem(const Vec3& middle, const Vec3& normal, double thickness) const {
    const Vec3 u = normal.unitOrthogonal(), v = normal.cross(u);
    return std::ranges::any_of(std::array<Vec3, 4>{u, v, u + v, u - v}, [&](const Vec3& across) {
      return shape_.skin().first_exit(middle, across.normalized(), thickness) &&
             shape_.skin().first_exit(middle, -across.normalized(), thickness);
    });
  }

  // `patch` is part of the unit square, whose side u = 0 is squeezed into the corner a.
  void cover(Index t, const Triangle& face, const Eigen::AlignedBox2d& patch) {
    const double u = patch.center().x(), v = patch.center().y();
    const Vec3 ray = face.b - face.a + v * (face.c - face.b), point = face.a + u * ray;
    const Eigen::Vector2d extent(patch.sizes().x() * ray.norm(),
                                 patch.sizes().y() * patch.max().x() * (face.c - face.b).norm());
    int longer = 0;
    const double size = kProbesPerSpacing * extent.maxCoeff(&longer);
    const double spacing = size > spacing_ ? 0 : spacing_at(point, face.normal());
    if (size <= spacing) return keep({point, t, spacing});
    Eigen::AlignedBox2d low = patch, high = patch;
    low.max()[longer] = high.min()[longer] = patch.center()[longer];
    cover(t, face, low);
    cover(t, face, high);
  }

  // One probe to a voxel is enough, however small the triangles are.
  void keep(const Probe& probe) {
    const int level = std::ilogb(spacing_ / probe.spacing);
    const double voxel = std::ldexp(spacing_, -level - (level > 0 ? 3 : 2));
    const Eigen::Vector3i at = ((probe.point - shape_.bounds().min()) / voxel).cast<int>();
    if (voxels_.insert({at.x(), at.y(), at.z(), level}).second) probes_.push_back(probe);
  }

  const Shape& shape_;
  double spacing_, thinnest_;
  std::vector<Probe> probes_;
  std::set<std::array<int, 4>> voxels_;
};

// Adds the points of a cube of `side`³ lattice cells. One that the skin misses is decided at once.
void add_lattice_block(const Shape& shape, double spacing, const Vec3& corner, int side,
                       bool is_inside, std::vector<Vec3>& points) {
  const double pitch = kLatticePitch * spacing, clearance = kLatticeClearance * spacing;
  if (side == 1) {
    for (const Vec3& point : {corner, Vec3(corner.array() + pitch / 2)}) {
      if (is_inside || (shape.contains(point) && !shape.project(point, clearance))) {
        points.push_back(point);
      }
    }
    return;
  }
  const Vec3 centre = corner.array() + pitch * side / 2;
  if (!is_inside && !shape.skin().nearest_within(centre, (centre - corner).norm() + clearance)) {
    if (!shape.contains(centre)) return;
    is_inside = true;
  }
  for (int k = 0; k < 8; ++k) {
    const Vec3 offset = pitch * side / 2 * Vec3(k & 1, k >> 1 & 1, k >> 2);
    add_lattice_block(shape, spacing, corner + offset, side / 2, is_inside, points);
  }
}

}  // namespace

Probes::Probes(const Shape& shape, double spacing, double thinnest)
    : shape_(shape),
      spacing_(spacing),
      probes_(ProbeScatterer(shape, spacing, thinnest).scatter()),
      tree_(BoxTree::over(probes_, [](const Probe& probe) { return Bounds(probe.point); })) {}

double Probes::spacing_at(const Vec3& point) const {
  double finest = spacing_;
  tree_.search_box(box_around(point, spacing_ / 2), [&](Index p) {
    if ((probes_[p].point - point).norm() < probes_[p].spacing) {
      finest = std::min(finest, probes_[p].spacing);
    }
  });
  return finest;
}

std::vector<Vec3> Probes::spread(std::span<const Vec3> taken) const {
  std::vector<bool> is_crowded(probes_.size());
  const auto crowd = [&](const Vec3& point, double reach, double share) {
    tree_.search_box(box_around(point, reach), [&](Index p) {
      const double distance = (probes_[p].point - point).norm();
      if (distance < share * std::min(reach, probes_[p].spacing)) is_crowded[p] = true;
    });
  };
  for (const Vec3& point : taken) crowd(point, spacing_, 0.9);

  // The tree's order sweeps the skin, which packs the points more evenly than chance would.
  std::vector<Vec3> points;
  for (const Index p : tree_.items(tree_.nodes()[0])) {
    const Probe& probe = probes_[p];
    if (is_crowded[p] || !shape_.is_exposed(probe.point, probe.triangle)) continue;
    points.push_back(probe.point);
    crowd(probe.point, std::min(spacing_, 2 * probe.spacing), 1);
  }
  return points;
}

std::vector<Vec3> lattice_points(const Shape& shape, double spacing) {
  const double pitch = kLatticePitch * spacing;
  const int side =
      std::bit_ceil(static_cast<unsigned>(shape.bounds().sizes().maxCoeff() / pitch) + 2);
  std::vector<Vec3> points;
  add_lattice_block(shape, spacing, shape.bounds().min().array() + pitch / 2, side, false, points);
  return points;
}

// The lattice has 12 cells to a cube; the cells that the boundary adds were counted on spheres.
double spacing_for(double volume, double area, double cells) {
  double spacing = std::cbrt(volume);
  for (int k = 0; k < 50; ++k) {
    const double count =
        12 * volume / std::pow(kLatticePitch * spacing, 3) + 0.7 * area / (spacing * spacing);
    spacing *= std::cbrt(count / cells);
  }
  return spacing;
}

}  // namespace pliant::meshing
