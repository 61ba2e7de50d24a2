#pragma once

#include <optional>

#include "geometry/splats.hpp"
#include "geometry/surface.hpp"

namespace pliant {

// The scan or surface that a body was made from, which moves with it and is exported in its place.
// A rank has a run of the splats, and the root all of a surface.
struct Original {
  std::vector<Vec3> points;  // placed: the vertices, or the splats' centres
  Faces faces;
  std::optional<Splats> splats;  // placed

  // What puts the splats back into their file.
  Eigen::Affine3d placement = Eigen::Affine3d::Identity();
  Splats scenery;                     // the file's other splats, as they were
  std::vector<Index> scenery_places;  // in the file
  const Original* first = nullptr;    // of a copy: the one that holds the scenery

  // For a copy, which this one must outlive.
  Original moved(const Eigen::Affine3d& similarity) const {
    Original copy{
        points, faces, splats, similarity * placement, {}, {}, first != nullptr ? first : this};
    for (Vec3& point : copy.points) point = similarity * point;
    if (copy.splats) transform_splats(*copy.splats, similarity);
    return copy;
  }
};

}  // namespace pliant
