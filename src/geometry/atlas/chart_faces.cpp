#include "geometry/atlas/chart_faces.hpp"

namespace pliant::atlas {
namespace {

// A corner of a triangle of the sheet.
struct MappedCorner {
  Index vertex, face, chart, point;
};

class MappedCorners {
 public:
  void add(const MappedCorner& corner) { corners_.push_back(corner); }
  void sort() { std::ranges::stable_sort(corners_, {}, key_of); }

  std::span<const MappedCorner> around(Index vertex) const {
    return std::ranges::equal_range(corners_, vertex, {}, &MappedCorner::vertex);
  }
  // In the polygon and the chart of `host`.
  const MappedCorner* beside(const MappedCorner& host, Index vertex) const {
    const auto found =
        std::ranges::equal_range(corners_, std::tuple(vertex, host.face, host.chart), {}, key_of);
    return found.empty() ? nullptr : &found[0];
  }

  // A corner of the face itself, or else of the polygon that has the most of its vertices.
  const MappedCorner& host_for(Index face, std::span<const Index> vertices) const {
    const auto vertex_and_face = [](const MappedCorner& c) { return std::pair(c.vertex, c.face); };
    for (const Index v : vertices) {
      const auto own = std::ranges::equal_range(corners_, std::pair(v, face), {}, vertex_and_face);
      if (!own.empty()) return own[0];
    }
    const auto candidates = around(std::ranges::max(vertices));
    if (candidates.empty()) return corners_[0];
    return *std::ranges::max_element(candidates, {}, [&](const MappedCorner& host) {
      return std::ranges::count_if(vertices, [&](Index v) { return beside(host, v) != nullptr; });
    });
  }

 private:
  static std::tuple<Index, Index, Index> key_of(const MappedCorner& c) {
    return {c.vertex, c.face, c.chart};
  }

  std::vector<MappedCorner> corners_;
};

}  // namespace

Faces with_charts(Faces faces, const StitchedSurface& stitched, std::span<const Chart> charts) {
  faces.texture.clear();
  faces.texture_points.clear();
  MappedCorners corners;
  for (Index number = 0; const Chart& chart : charts) {
    const auto first = static_cast<Index>(faces.texture.size());
    faces.texture.insert(faces.texture.end(), chart.map.begin(), chart.map.end());
    for (Index side = 0; side < std::ssize(chart.twins); ++side) {
      corners.add({tail_of(stitched.sheet, chart.side_in_whole(side)),
                   stitched.face_of[chart.triangles[side / 3]], number,
                   first + tail_of(chart.sheet, side)});
    }
    ++number;
  }
  corners.sort();
  for (Index face = 0; const Index size : faces.sizes) {
    const auto vertices = std::span(stitched.of_corner).subspan(faces.texture_points.size(), size);
    const MappedCorner* last = &corners.host_for(face++, vertices);
    for (const Index v : vertices) {
      if (const MappedCorner* own = corners.beside(*last, v)) last = own;
      faces.texture_points.push_back(last->point);
    }
  }
  return faces;
}

}  // namespace pliant::atlas
