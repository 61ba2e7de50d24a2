#include "geometry/maps/stitch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "geometry/maps/stretches.hpp"
#include "geometry/meshing/surface_edges.hpp"

namespace pliant {
namespace {

using meshing::EdgeUse;
using meshing::Unions;

// For each item, the first one with the same key.
template <class Key>
std::vector<Index> first_alike(const std::vector<Key>& keys) {
  std::vector<std::pair<Key, Index>> sorted;
  sorted.reserve(keys.size());
  for (const Key& key : keys) sorted.emplace_back(key, sorted.size());
  std::ranges::sort(sorted);
  std::vector<Index> firsts(keys.size());
  for (size_t k = 0, first = 0; k < sorted.size(); ++k) {
    if (sorted[k].first != sorted[first].first) first = k;
    firsts[sorted[k].second] = sorted[first].second;
  }
  return firsts;
}

// How far from each site its duplicate may lie: within the digits of an STL, and far nearer than
// any neighbour. It is 0 unless an open edge ends there.
std::vector<double> sewing_reaches(const Surface& surface, std::span<const Index> sites,
                                   double size) {
  constexpr double kDigits = 1e-5, kShareOfEdge = 1e-2;
  std::vector<meshing::Face> triangles;
  for (const auto& [i, j, k] : surface.triangles) {
    const Index a = sites[i], b = sites[j], c = sites[k];
    if (a != b && b != c && c != a) triangles.push_back({a, b, c});
  }
  std::vector<double> reaches(sites.size());
  std::vector<double> shortest(sites.size(), std::numeric_limits<double>::infinity());
  meshing::for_each_edge(meshing::edge_uses(triangles), [&](std::span<const EdgeUse> uses) {
    const auto [a, b] = uses[0].ends;
    const double length = (surface.vertices[a] - surface.vertices[b]).norm();
    for (const Index v : uses[0].ends) {
      shortest[v] = std::min(shortest[v], length);
      if (uses.size() == 1) reaches[v] = kDigits * std::max(size, surface.vertices[v].norm());
    }
  });
  for (size_t v = 0; v < reaches.size(); ++v)
    reaches[v] = std::min(reaches[v], kShareOfEdge * shortest[v]);
  return reaches;
}

void join_near_sites(const Surface& surface, double size, std::vector<Index>& sites) {
  const std::vector<double> reaches = sewing_reaches(surface, sites, size);
  const Vec3 sweep = Vec3(1, std::sqrt(2.0), std::sqrt(5.0)).normalized();  // across any lattice
  std::vector<std::pair<double, Index>> open;
  for (Index v = 0; v < std::ssize(sites); ++v) {
    if (reaches[v] > 0) open.emplace_back(sweep.dot(surface.vertices[v]), v);
  }
  std::ranges::sort(open);
  Unions joined(sites.size());
  for (size_t k = 0; k < open.size(); ++k) {
    const auto [along, a] = open[k];
    for (size_t m = k + 1; m < open.size() && open[m].first - along <= reaches[a]; ++m) {
      const Index b = open[m].second;
      if ((surface.vertices[a] - surface.vertices[b]).norm() <= std::min(reaches[a], reaches[b]))
        joined.join(a, b);
    }
  }
  for (Index& site : sites) site = joined.find(site);
}

bool sews(Seams seams) { return seams == Seams::sew || seams == Seams::sew_all; }

// Duplicates may differ by round-off, as sin 2π does from 0.
std::vector<Index> sites_of(const Surface& surface, Seams seams) {
  if (seams == Seams::by_number) return Unions(surface.vertices.size()).numbered();
  Bounds used;
  for (const Index v : surface.faces.vertices) used.extend(surface.vertices[v]);
  const double grain = 0x1p-34 * used.sizes().norm() + 1e-300;
  std::vector<std::array<double, 3>> cells;
  cells.reserve(surface.vertices.size());
  for (const Vec3& p : surface.vertices) {
    const Vec3 cell = ((p - used.min()) / grain).array().round();
    cells.push_back({cell.x(), cell.y(), cell.z()});
  }
  std::vector<Index> sites = first_alike(cells);
  if (sews(seams)) join_near_sites(surface, used.sizes().norm(), sites);
  return sites;
}

// Corner k of triangle t is 3t + k.
class Stitcher {
 public:
  Stitcher(const Surface& surface, const std::string& place, Seams seams)
      : surface_(surface),
        place_(place),
        seams_(seams),
        site_(sites_of(surface, seams)),
        names_(site_.size()) {
    take_triangles();
    fans_ = Unions(3 * triangles_.size());
    sides_ = meshing::TriangleSides(triangles_.size());
  }

  StitchedSurface run() && {
    const std::vector<EdgeUse> all = meshing::edge_uses(triangles_);
    // Polygons come first, so that the cut of a Möbius strip passes between them.
    meshing::for_each_edge(all, [&](std::span<const EdgeUse> uses) {
      if (result_.face_of[uses.front().triangle] == result_.face_of[uses.back().triangle])
        glue(uses);
    });
    std::vector<EdgeUse> open;
    meshing::for_each_edge(all, [&](std::span<const EdgeUse> uses) {
      if (!glue(uses)) open.push_back(by_sites(uses[0]));
    });
    std::ranges::stable_sort(open, {}, &EdgeUse::ends);
    meshing::for_each_edge(open, [&](std::span<const EdgeUse> uses) {
      if (sews(seams_) && glue(uses)) ++result_.seam_edges;
    });
    form_sheet();
    trace_corners();
    orient();
    return std::move(result_);
  }

 private:
  // One that starts at another corner is cut into other triangles, so those would not tell.
  std::vector<bool> repeated_polygons() {
    std::vector<Index> polygons;
    std::vector<std::vector<Index>> keys;
    auto corner = surface_.faces.vertices.begin();
    for (Index face = 0; const Index size : surface_.faces.sizes) {
      if (size > 3) {
        polygons.push_back(face);
        std::vector<Index>& key = keys.emplace_back(corner, corner + size);
        for (Index& v : key) v = names_.find(v);
        std::ranges::sort(key);
      }
      corner += size;
      ++face;
    }
    std::vector<bool> is_repeated(surface_.faces.sizes.size());
    for (Index k = 0; const Index first : first_alike(keys)) {
      is_repeated[polygons[k]] = first != k;
      ++k;
    }
    return is_repeated;
  }

  void take_triangles() {
    for (const auto& corners : surface_.triangles) {
      for (int k = 0; k < 3; ++k) {
        const Index a = corners[k], b = corners[(k + 1) % 3];
        if (site_[a] == site_[b]) names_.join(a, b);
      }
    }
    std::vector<meshing::Face> named = surface_.triangles;
    for (meshing::Face& face : named) {
      for (Index& v : face) v = names_.find(v);
    }
    std::vector<meshing::Face> keys = named;
    for (meshing::Face& key : keys) std::ranges::sort(key);
    const std::vector<Index> first = first_alike(keys);
    const std::vector<bool> is_repeated = repeated_polygons();
    for (Index face = 0, t = 0; face < std::ssize(surface_.faces.sizes); ++face) {
      for (Index k = 2; k < surface_.faces.sizes[face]; ++k, ++t) {
        if (is_repeated[face] || first[t] != t || keys[t][0] == keys[t][1] ||
            keys[t][1] == keys[t][2])
          continue;
        triangles_.push_back(named[t]);
        result_.face_of.push_back(face);
      }
    }
  }

  EdgeUse by_sites(const EdgeUse& use) const {
    const Index low = site_[use.ends[0]], high = site_[use.ends[1]];
    return {meshing::sorted_edge(low, high), use.triangle, use.rising == (low < high)};
  }

  Index corner_at(Index triangle, Index vertex) const {
    int k = 0;
    while (site_[triangles_[triangle][k]] != site_[vertex]) ++k;
    return 3 * triangle + k;
  }

  // False if the edge is open.
  bool glue(std::span<const EdgeUse> uses) {
    if (uses.size() == 1) return false;
    if (uses.size() > 2) refuse(uses);
    const bool twists = !sides_.join(uses[0], uses[1]);
    if (twists && seams_ != Seams::sew_all) return true;  // a Möbius strip is cut here
    for (const Index end : uses[0].ends)
      fans_.join(corner_at(uses[0].triangle, end), corner_at(uses[1].triangle, end));
    return true;
  }

  [[noreturn]] void refuse(std::span<const EdgeUse> uses) const {
    const auto [a, b] = uses[0].ends;
    throw InputError(
        place_,
        fmt::format("the edge from vertex {} at {} to vertex {} at {} is non-manifold: it has {} "
                    "faces",
                    a + 1, describe(surface_.vertices[a]), b + 1, describe(surface_.vertices[b]),
                    uses.size()),
        "a surface may have at most two faces on an edge; delete the others (vertices are counted "
        "from 1)");
  }

  // A vertex for each fan, in the file's order.
  void form_sheet() {
    std::vector<std::pair<Index, Index>> hubs;
    for (Index c = 0; c < 3 * std::ssize(triangles_); ++c) {
      if (fans_.find(c) == c) hubs.emplace_back(triangles_[c / 3][c % 3], c);
    }
    std::ranges::sort(hubs);
    Sheet& sheet = result_.sheet;
    sheet.triangles.resize(triangles_.size());
    const auto vertex_at = [&](Index c) -> Index& { return sheet.triangles[c / 3][c % 3]; };
    for (const auto& [name, c] : hubs) {
      vertex_at(c) = static_cast<Index>(sheet.vertices.size());
      sheet.vertices.push_back(surface_.vertices[name]);
    }
    for (Index c = 0; c < 3 * std::ssize(triangles_); ++c) vertex_at(c) = vertex_at(fans_.find(c));
  }

  void trace_corners() {
    std::vector<Index> of_name(site_.size(), -1);
    std::vector<Index> of_site(of_name);
    const auto note = [&](size_t t) {
      for (int k = 0; k < 3; ++k)
        of_site[site_[triangles_[t][k]]] = of_name[triangles_[t][k]] =
            result_.sheet.triangles[t][k];
    };
    const auto vertex_for = [&](Index v) {
      const Index named = of_name[names_.find(v)];
      return named >= 0 ? named : of_site[site_[v]];
    };
    for (size_t t = 0; t < triangles_.size(); ++t) note(t);
    for (Index v = 0; v < std::ssize(site_); ++v) result_.of_vertex.push_back(vertex_for(v));
    // Where fans meet, a polygon's own triangles have the last word.
    auto corner = surface_.faces.vertices.begin();
    for (size_t face = 0, t = 0; face < surface_.faces.sizes.size(); ++face) {
      for (; t < triangles_.size() && result_.face_of[t] == face; ++t) note(t);
      for (Index k = 0; k < surface_.faces.sizes[face]; ++k)
        result_.of_corner.push_back(vertex_for(*corner++));
    }
  }

  void orient() {
    Sheet& sheet = result_.sheet;
    std::vector<double> area(2 * triangles_.size());
    for (Index t = 0; t < std::ssize(triangles_); ++t) {
      const auto [a, b, c] = sheet.corners(t);
      area[sides_.front(t)] += (b - a).cross(c - a).norm();
    }
    for (Index t = 0; t < std::ssize(triangles_); ++t) {
      const Index own = sides_.front(t), opposite = sides_.back(t);
      if (std::pair(area[own], opposite) < std::pair(area[opposite], own))
        std::swap(sheet.triangles[t][1], sheet.triangles[t][2]);
    }
  }

  const Surface& surface_;
  const std::string& place_;
  Seams seams_;
  std::vector<Index> site_;  // for each of the file's vertices, the first one in its place
  Unions names_;             // the file's vertices, with the ends of edges of no length joined
  std::vector<meshing::Face> triangles_;  // by those names
  Unions fans_{0};
  meshing::TriangleSides sides_{0};
  StitchedSurface result_;
};

bool is_mere_line(const Sheet& sheet) {
  for (Index t = 0; t < std::ssize(sheet.triangles); ++t) {
    if (!is_degenerate(sides_of(sheet.corners(t)))) return false;
  }
  return true;
}

}  // namespace

StitchedSurface stitch(const Surface& surface, const std::string& place, Seams seams) {
  StitchedSurface stitched = Stitcher(surface, place, seams).run();
  if (!std::isfinite(stitched.sheet.area()) || is_mere_line(stitched.sheet))
    throw InputError(place, "the surface has no area that can be measured",
                     "it needs faces that are more than lines, of a size between 1e-70 and 1e70");
  return stitched;
}

std::vector<SheetPiece> pieces_with_area(const Sheet& whole) {
  std::vector<SheetPiece> pieces = pieces_of(whole);
  std::erase_if(pieces, [](const SheetPiece& piece) { return is_mere_line(piece.sheet); });
  return pieces;
}

}  // namespace pliant
