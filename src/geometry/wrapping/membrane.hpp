#pragma once

#include "geometry/meshing/triangle_tree.hpp"
#include "geometry/voxels.hpp"

namespace pliant::wrapping {

// A closed surface around some points. No edit lets a point out, makes the surface cross itself or
// changes its topology. Lengths are in the voxels of a grid that holds it all.
class Membrane {
 public:
  Membrane(const Surface& start, std::span<const Vec3> points, const Block3& grid);

  Index size() const { return size_; }  // in triangles
  Surface surface() const;

  // Collapses edges shorter than `reach`, until `triangles` are left. It spares those where the
  // surface would have to bulge.
  void coarsen(double reach, Index triangles);
  // Moves each vertex part of the way to the points below it, and evens out the triangles.
  void tighten();

 private:
  using Face = meshing::Face;

  meshing::Triangle triangle(const Face& face) const {
    return meshing::Triangle::of(vertices_, face);
  }
  Bounds box(const Face& face) const;
  double worst_quality(std::span<const Face> faces) const;
  std::vector<meshing::Edge> edges() const;
  Index opposite(Index from, Index to) const;  // in the face that runs so, or −1
  template <class Visit>
  void for_each_bin(const Bounds& bounds, Visit visit);
  void add(const Face& face);

  void collapse(Index a, Index b, double reach);
  void relax(Index vertex);
  void flip(Index a, Index b);

  // An edit replaces the faces `old_` by `new_`, which have the same rim.
  void start_fan(std::span<const Index> hubs);
  void face_old();
  bool new_faces_forward() const;
  void gather_points(const Bounds& bounds);
  std::optional<double> least_lift(const Vec3& hub, double highest);
  bool lets_points_out() const;
  bool crosses_itself();
  bool try_edit();

  std::vector<Vec3> vertices_;  // the last is the hub of the fan being tried
  std::vector<Face> faces_;
  std::vector<Bounds> boxes_;              // empty for a face that is gone
  std::vector<std::vector<Index>> stars_;  // the faces at each vertex
  Index size_ = 0;

  VoxelGrid grid_, bin_grid_;
  std::vector<Vec3> points_;  // voxel after voxel
  std::vector<Index> first_points_;
  std::vector<std::vector<Index>> bins_;  // the faces whose boxes meet each

  std::vector<Index> old_, nearby_faces_;
  std::vector<Face> old_faces_, new_;
  Mat3 view_;                  // its last row is the mean normal of the old faces
  std::vector<Vec3> at_risk_;  // points, in that view
};

}  // namespace pliant::wrapping
