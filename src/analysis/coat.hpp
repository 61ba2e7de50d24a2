#pragma once

#include <map>

#include "base/progress.hpp"
#include "io/result/result_reader.hpp"
#include "io/surface/textured_obj.hpp"

namespace pliant {

struct CoatRequest {
  std::filesystem::path texture;               // a picture's file, or `kChecker`
  std::vector<std::filesystem::path> spheres;  // each maps the bodies that have as many vertices

  bool is_empty() const { return texture.empty() && spheres.empty(); }
};

// A body's surface at rest, and what is painted on it.
struct Coat {
  std::vector<Vec3> points;
  Faces faces;
  std::vector<Vec3> directions;               // of the points, if it is mapped to a sphere
  std::vector<Finish> finishes;               // from the material files that its faces name
  std::filesystem::path picture;              // one that was asked for, and replaces them
  std::vector<std::filesystem::path> inputs;  // which no output may replace

  bool is_mapped() const { return !faces.texture_points.empty(); }
  Wrapping wrapping() const { return directions.empty() ? Wrapping::flat : Wrapping::spherical; }
};

using Coats = std::map<size_t, Coat>;

// By part, for the bodies that were made from a surface, and on request for all that have cells.
// A body without a map of its own takes a picture from the front in 2D, and from all around in 3D.
Coats find_coats(const ResultReader& result, std::span<const size_t> parts,
                 const CoatRequest& request, Progress& progress);

}  // namespace pliant
