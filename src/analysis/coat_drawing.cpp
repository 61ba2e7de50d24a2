#include "analysis/coat_drawing.hpp"

#include <numeric>

#include "base/error.hpp"
#include "geometry/polygon.hpp"
#include "io/picture/canvas.hpp"

namespace pliant {
namespace {

// The triangles under each finish's name, as places in the faces' list of corners.
auto triangles_by_finish(const Coat& coat) {
  const Faces& faces = coat.faces;
  Surface corners;
  for (const Index vertex : faces.vertices) corners.vertices.push_back(coat.points[vertex]);
  std::map<std::string, std::vector<std::array<Index, 3>>> triangles;
  std::string finish;
  auto statement = faces.statements.begin();
  for (Index face = 0, first = 0; face < std::ssize(faces.sizes); first += faces.sizes[face++]) {
    for (; statement != faces.statements.end() && statement->first <= face; ++statement) {
      if (coat.picture.empty())
        finish = statement_value(statement->second, "usemtl").value_or(finish);
    }
    std::vector<Index> loop(faces.sizes[face]);
    std::iota(loop.begin(), loop.end(), first);
    triangulate_polygon(loop, corners);
    std::ranges::copy(std::exchange(corners.triangles, {}), std::back_inserter(triangles[finish]));
  }
  return triangles;
}

Texture texture_of_finish(const Coat& coat, const std::string& name, Progress& progress) {
  if (!coat.picture.empty()) return {coat.picture, coat.wrapping()};
  const auto finish = std::ranges::find(coat.finishes, name, &Finish::name);
  if (finish != coat.finishes.end()) {
    if (finish->picture() == nullptr) return Texture(to_image(Raster(1, 1, finish->colour)));
    try {
      return {finish->picture()->file, Wrapping::flat};
    } catch (const InputError& error) {
      progress.warn(error.what());
    }
  }
  return {kChecker, Wrapping::flat};
}

void add_coat_triangles(const Coat& coat, std::span<const std::array<Index, 3>> triangles,
                        TexturedSurface& surface) {
  std::map<Index, Index> point_of;
  for (const auto& corners : triangles) {
    auto& triangle = surface.triangles.emplace_back();
    std::array<Eigen::Vector2d, 3> uv;
    for (int k = 0; k < 3; ++k) {
      const Index vertex = coat.faces.vertices[corners[k]];
      const auto [entry, is_new] = point_of.try_emplace(vertex, surface.points.size());
      if (is_new) surface.points.push_back(coat.points[vertex]);
      if (is_new && !coat.directions.empty()) surface.directions.push_back(coat.directions[vertex]);
      triangle[k] = entry->second;
      const Index place = coat.faces.texture_points[corners[k]];
      uv[k] = place < 0 ? Eigen::Vector2d::Zero() : coat.faces.texture[place];
    }
    if (coat.directions.empty()) surface.corners.push_back(uv);
  }
}

template <class Corner, class Middle>
void quarter_each(std::vector<std::array<Corner, 3>>& triangles, Middle middle) {
  for (const auto& [a, b, c] : std::exchange(triangles, {})) {
    const Corner ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
    triangles.insert(triangles.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
  }
}

void quarter_triangles(TexturedSurface& surface) {
  const auto mean = [](const auto& a, const auto& b) { return ((a + b) / 2).eval(); };
  std::map<std::pair<Index, Index>, Index> middle_of;
  quarter_each(surface.corners, mean);
  quarter_each(surface.triangles, [&](Index a, Index b) {
    const auto [entry, is_new] = middle_of.try_emplace(std::minmax(a, b), surface.points.size());
    for (std::vector<Vec3>* list : {&surface.points, &surface.directions}) {
      if (is_new && !list->empty()) list->push_back(mean((*list)[a], (*list)[b]));
    }
    return entry->second;
  });
}

// The same for all of a coat's surfaces, so that no cracks open between them.
void cut_finely(std::vector<TexturedSurface>& surfaces, double size) {
  constexpr size_t kMostTriangles = 50'000;
  double longest = 0;
  size_t count = 0;
  for (const TexturedSurface& surface : surfaces) {
    count += surface.triangles.size();
    for (const auto& t : surface.triangles) {
      for (int k = 0; k < 3; ++k)
        longest = std::max(longest, (surface.points[t[k]] - surface.points[t[(k + 1) % 3]]).norm());
    }
  }
  for (; longest > size / 32 && 4 * count <= kMostTriangles; count *= 4) {
    std::ranges::for_each(surfaces, quarter_triangles);
    longest /= 2;
  }
}

}  // namespace

std::vector<TexturedSurface> coat_drawing(const Coat& coat, Progress& progress) {
  if (coat.picture.empty() && std::ranges::none_of(coat.finishes, &Finish::picture)) return {};
  std::vector<TexturedSurface> surfaces;
  for (const auto& [finish, triangles] : triangles_by_finish(coat)) {
    surfaces.push_back({texture_of_finish(coat, finish, progress)});
    add_coat_triangles(coat, triangles, surfaces.back());
  }
  cut_finely(surfaces, bounds_of(coat.points).sizes().norm());
  return surfaces;
}

}  // namespace pliant
