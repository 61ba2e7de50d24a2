#pragma once

#include <vector>

#include "geometry/mesh.hpp"

namespace pliant {

using Voxel = Eigen::Array3i;

// Numbers the points of a block of integers, x fastest.
struct Block3 {
  Voxel counts = Voxel::Zero();

  Index size() const { return counts.prod(); }
  bool contains(const Voxel& v) const { return (v >= 0).all() && (v < counts).all(); }
  Index index(const Voxel& v) const { return v.x() + counts.x() * (v.y() + counts.y() * v.z()); }
  Voxel at(Index i) const {
    return {i % counts.x(), i / counts.x() % counts.y(), i / counts.x() / counts.y()};
  }
};

// The corners of a cube are numbered by bits, x fastest.
inline Voxel corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

// Calls visit(v) for low ≤ v ≤ high.
template <class Visit>
void for_each_voxel(const Voxel& low, const Voxel& high, Visit&& visit) {
  for (int z = low.z(); z <= high.z(); ++z) {
    for (int y = low.y(); y <= high.y(); ++y) {
      for (int x = low.x(); x <= high.x(); ++x) visit(Voxel(x, y, z));
    }
  }
}

struct VoxelGrid : Block3 {
  Vec3 origin = Vec3::Zero();
  Vec3 spacing = Vec3::Ones();

  Block3 corners() const { return {counts + 1}; }
  Vec3 corner(const Voxel& v) const {
    return origin + spacing.cwiseProduct(v.cast<double>().matrix());
  }
  Vec3 centre(const Voxel& v) const { return corner(v) + spacing / 2; }
  Eigen::Array3d coordinates(const Vec3& p) const { return (p - origin).array() / spacing.array(); }
  // The voxel that holds the point, or the nearest one.
  Voxel voxel_of(const Vec3& p) const {
    return coordinates(p).floor().max(0).min(counts.cast<double>() - 1).cast<int>();
  }
};

// A body as the voxels that it fills, wholly or in part.
struct Solid {
  VoxelGrid grid;
  std::vector<Index> voxels;    // ascending
  std::vector<Vec3> centroids;  // of the filled part of each
  std::vector<double> volumes;
};

}  // namespace pliant
