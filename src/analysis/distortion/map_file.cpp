#include "analysis/distortion/map_file.hpp"

#include <fmt/format.h>

#include <map>

#include "analysis/maps/map_input.hpp"
#include "base/error.hpp"
#include "geometry/polygon.hpp"

namespace pliant {
namespace {

using Target = TriangleMap::Target;

Surface read_faces(const std::filesystem::path& path) {
  Surface surface = read_surface_to_map(path);
  if (surface.triangles.empty()) throw InputError(path, "it has only lines", "a map needs faces");
  return surface;
}

// Where the corners of the faces go.
struct CornerImages {
  std::vector<Vec3> points;
  std::vector<Index> of_corner;  // or −1
  Target target = Target::plane;
};

CornerImages texture_images(const Faces& faces, const std::filesystem::path& path) {
  if (faces.texture_points.empty()) {
    throw InputError(path, "its faces have no texture coordinates, so it holds no map",
                     "give an .obj with `vt`, such as `pliant flatten` writes; or name a second "
                     "surface of the same faces, such as `pliant sphere` writes");
  }
  CornerImages images{.of_corner = faces.texture_points};
  for (const Vec2& point : faces.texture) images.points.emplace_back(point.x(), point.y(), 0);
  return images;
}

// Whether corners that share a vertex in `faces` do in `other` too. One may be cut at seams, and an
// STL file numbers its vertices anew.
bool keeps_corners_joined(const Surface& surface, const Faces& other) {
  std::vector<Index> partner(surface.vertices.size(), -1);
  for (size_t corner = 0; const Index v : surface.faces.vertices) {
    const Index found = other.vertices[corner++];
    if (partner[v] >= 0 && partner[v] != found) return false;
    partner[v] = found;
  }
  return true;
}

bool lies_on_sphere(const Surface& image) {
  const double radius = image.vertices[image.faces.vertices[0]].norm();
  return std::ranges::all_of(image.faces.vertices, [&](Index v) {
    return std::abs(image.vertices[v].norm() - radius) < 1e-3 * radius;
  });
}

// Turns a surface that lies in any plane into z = 0. False if it does not.
bool lay_in_plane(Surface& image) {
  std::vector<Vec3>& points = image.vertices;
  Vec3 normal = Vec3::Zero();
  for (const auto& [a, b, c] : image.triangles) {
    const Vec3 area = (points[b] - points[a]).cross(points[c] - points[a]);
    normal += area.dot(normal) < 0 ? -area : area;
  }
  normal = normal.stableNormalized() * (normal.z() < 0 ? -1 : 1);
  const Vec3 across = std::abs(normal.x()) < 0.9 ? Vec3::UnitX() : Vec3::UnitY();
  const Vec3 right = (across - across.dot(normal) * normal).normalized();
  Mat3 axes;
  axes << right.transpose(), normal.cross(right).transpose(), normal.transpose();
  Bounds box;
  for (const Index v : image.faces.vertices) box.extend(axes * points[v]);
  if (box.sizes().z() > 1e-5 * box.sizes().norm()) return false;
  for (Vec3& point : points) point = (axes * point).cwiseProduct(Vec3(1, 1, 0));
  return true;
}

CornerImages surface_images(const Surface& surface, const std::filesystem::path& path) {
  Surface image = read_faces(path);
  if (image.faces.sizes != surface.faces.sizes ||
      !(keeps_corners_joined(surface, image.faces) || keeps_corners_joined(image, surface.faces))) {
    const size_t count = image.faces.sizes.size(), wanted = surface.faces.sizes.size();
    throw InputError(path,
                     count == wanted
                         ? "its faces have other corners than the surface's"
                         : fmt::format("it has {} faces, but the surface has {}", count, wanted),
                     "a map has the surface's faces in their order, with the vertices moved");
  }
  const Target target = lay_in_plane(image)     ? Target::plane
                        : lies_on_sphere(image) ? Target::sphere
                                                : Target::surface;
  return {std::move(image.vertices), std::move(image.faces.vertices), target};
}

// Corners are one vertex where they agree in place and in image, however the file numbers them.
class CornerWelder {
 public:
  CornerWelder(const Surface& surface, const CornerImages& images, TriangleMap& map)
      : surface_(surface), images_(images), map_(map), latest_(surface.vertices.size(), -1) {
    for (const Index v : surface.faces.vertices) box_.extend(surface.vertices[v]);
  }

  Index vertex_at(size_t corner) {
    const Index v = surface_.faces.vertices[corner];
    const Vec3& image = images_.points[images_.of_corner[corner]];
    if (latest_[v] >= 0 && map_.images[latest_[v]] == image) return latest_[v];
    const double grain = 0x1p-34 * box_.sizes().maxCoeff() + 1e-300;  // above round-off
    const Vec3 site = ((surface_.vertices[v] - box_.min()) / grain).array().round();
    const auto [entry, is_new] = numbers_.try_emplace(
        {site.x(), site.y(), site.z(), image.x(), image.y(), image.z()}, numbers_.size());
    if (is_new) {
      map_.vertices.push_back(surface_.vertices[v]);
      map_.images.push_back(image);
    }
    return latest_[v] = entry->second;
  }

 private:
  const Surface& surface_;
  const CornerImages& images_;
  TriangleMap& map_;
  Bounds box_;
  std::map<std::array<double, 6>, Index> numbers_;
  std::vector<Index> latest_;  // for each of the file's vertices, which spares most searches
};

}  // namespace

MapFile read_map(const std::filesystem::path& surface_file,
                 const std::filesystem::path& image_file) {
  const Surface surface = read_faces(surface_file);
  const CornerImages images = image_file.empty() ? texture_images(surface.faces, surface_file)
                                                 : surface_images(surface, image_file);
  MapFile file{.map = {.target = images.target}};
  TriangleMap& map = file.map;
  CornerWelder welder(surface, images, map);
  Surface welded;
  size_t first = 0;
  for (Index face = 0; face < std::ssize(surface.faces.sizes);
       first += surface.faces.sizes[face++]) {
    std::vector<Index> loop(surface.faces.sizes[face]);
    if (std::ranges::count(std::span(images.of_corner).subspan(first, loop.size()), -1) > 0) {
      ++file.unmapped;
      continue;
    }
    for (size_t k = 0; k < loop.size(); ++k) loop[k] = welder.vertex_at(first + k);
    welded.vertices.insert(welded.vertices.end(), map.vertices.begin() + welded.vertices.size(),
                           map.vertices.end());
    triangulate_polygon(loop, welded);
    for (const auto& [a, b, c] : std::exchange(welded.triangles, {})) {
      if (a == b || b == c || c == a) {
        ++file.pinched;
      } else {
        map.triangles.push_back({a, b, c});
        map.face_of.push_back(face);
      }
    }
  }
  orient_charts(map);
  return file;
}

}  // namespace pliant
