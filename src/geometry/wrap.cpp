#include "geometry/wrap.hpp"

#include "base/hash.hpp"
#include "geometry/meshing/surface_repair.hpp"
#include "geometry/solid/net.hpp"
#include "geometry/wrapping/membrane.hpp"

// Starts from the faces of the voxels that hold anything, and lets that surface shrink and coarsen.
namespace pliant {
namespace {

constexpr double kStartingShare = 3;  // of the triangles that are asked for
constexpr double kMostWrapVoxels = 2e6;
constexpr double kVoxelSlack = 0.05;  // between a point and the faces of the voxels

// Visits points of each triangle, at most `step` apart.
template <class Visit>
void cover_triangles(const Surface& skin, double step, Visit visit) {
  for (const Vec3& vertex : skin.vertices) visit(vertex);
  for (const auto& face : skin.triangles) {
    const auto [a, b, c] = meshing::Triangle::of(skin.vertices, face);
    const double longest = std::max({(b - a).norm(), (c - b).norm(), (a - c).norm()});
    const auto cuts = static_cast<int>(std::ceil(longest / step));
    for (int i = 0; i <= cuts && cuts > 1; ++i) {
      for (int j = 0; i + j <= cuts; ++j) visit(Vec3(a + (i * (b - a) + j * (c - a)) / cuts));
    }
  }
}

// One point of the skin for each eighth of a voxel that it meets.
std::vector<Vec3> spots_of(const Surface& skin, const VoxelGrid& grid) {
  const VoxelGrid fine{{2 * grid.counts}, grid.origin, grid.spacing / 2};
  std::vector<bool> is_met(fine.size());
  std::vector<Vec3> spots;
  cover_triangles(skin, fine.spacing.x(), [&](const Vec3& point) {
    const Index voxel = fine.index(fine.voxel_of(point));
    if (!is_met[voxel]) spots.push_back(point);
    is_met[voxel] = true;
  });
  return spots;
}

// All in voxels.
struct Cage {
  Block3 grid;
  std::vector<Vec3> points;
  Solid solid;
  Index faces = 0;
};

Cage cage_around(const Surface& skin, std::span<const Vec3> points, const VoxelGrid& grid) {
  Cage cage{grid, spots_of(skin, grid), {{grid}}};
  cage.solid.grid.origin.setZero();
  cage.solid.grid.spacing.setOnes();
  cage.points.insert(cage.points.end(), points.begin(), points.end());
  solids::Mask mask(grid.size());
  for (Vec3& point : cage.points) {
    point = grid.coordinates(point);
    for_each_voxel((point.array() - kVoxelSlack).cast<int>(),
                   (point.array() + kVoxelSlack).cast<int>(),
                   [&](const Voxel& v) { mask[grid.index(v)] = 1; });
  }
  solids::fill_cavities(grid, mask);
  const auto steps = solids::face_steps(grid);
  for (Index voxel = 0; voxel < grid.size(); ++voxel) {
    if (mask[voxel] == 0) continue;
    cage.solid.voxels.push_back(voxel);
    for (const Index step : steps) cage.faces += 1 - mask[voxel + step];
  }
  cage.solid.volumes.assign(cage.solid.voxels.size(), 1);
  return cage;
}

Surface faces_of(const Solid& solid) {
  const solids::Blocks blocks(solid);
  solids::Net net(blocks);
  // Shaken a little, so that no two triangles lie in one plane.
  for (size_t v = 0; v < net.corners.size(); ++v) {
    const Vec3 shake(uniform_from(3 * v), uniform_from(3 * v + 1), uniform_from(3 * v + 2));
    net.surface.vertices[v] = blocks.grid.corner(blocks.grid.at(net.corners[v])) +
                              kVoxelSlack * (shake - Vec3::Constant(0.5));
  }
  return std::move(net.surface);
}

}  // namespace

Surface wrap(const Surface& skin, std::span<const Vec3> points, Index triangles) {
  const Bounds bounds = bounds_of(skin.vertices).extend(bounds_of(points));
  const auto grid_of = [&](double side) {
    while ((bounds.sizes().array() / side + 8).prod() > kMostWrapVoxels) side *= 1.05;
    return solids::grid_around({bounds.min().array() - side / 2, bounds.max().array() + side / 2},
                               side);
  };
  // Stairs have about 1.5 times the area of a slope. A trial tells what else the points change.
  const double quads = kStartingShare * triangles / 2;
  VoxelGrid grid = grid_of(std::sqrt(1.5 * meshing::area_of(skin) / quads));
  grid = grid_of(grid.spacing.x() * std::sqrt(cage_around(skin, points, grid).faces / quads));
  const Cage cage = cage_around(skin, points, grid);

  wrapping::Membrane membrane(faces_of(cage.solid), cage.points, cage.grid);
  double reach = 1.5;
  while (membrane.size() > triangles && reach < 12) {
    membrane.coarsen(reach, triangles);
    membrane.tighten();
    reach *= 1.3;
  }
  for (int round = 0; round < 4; ++round) membrane.tighten();
  Surface wrapped = membrane.surface();
  for (Vec3& vertex : wrapped.vertices) vertex = grid.origin + grid.spacing.x() * vertex;
  return wrapped;
}

}  // namespace pliant
