#include <Eigen/Cholesky>
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/sort_unique.hpp"
#include "geometry/maps/stitch.hpp"
#include "geometry/meshing/triangle_tree.hpp"
#include "geometry/thin/thin_mesh.hpp"

namespace pliant {
namespace {

void turn_closed_pieces_outward(Sheet& sheet) {
  meshing::Unions pieces = meshing::connected_vertices(sheet.vertices.size(), sheet.triangles);
  std::vector<double> volumes(sheet.vertices.size());
  for (Index t = 0; t < std::ssize(sheet.triangles); ++t) {
    const Index piece = pieces.find(sheet.triangles[t][0]);
    const auto [a, b, c] = sheet.corners(t);
    volumes[piece] += (a - sheet.vertices[piece]).dot((b - a).cross(c - a));
  }
  meshing::for_each_edge(meshing::edge_uses(sheet.triangles), [&](auto uses) {
    if (uses.size() == 1) volumes[pieces.find(uses[0].ends[0])] = 0;
  });
  for (meshing::Face& face : sheet.triangles) {
    if (volumes[pieces.find(face[0])] < 0) std::swap(face[1], face[2]);
  }
}

class ShellBuilder {
 public:
  ShellBuilder(const Surface& surface, const std::string& place) : place_(place) {
    mesh_.nodes = surface.vertices;
    mesh_.vertex_count = static_cast<Index>(surface.vertices.size());
    StitchedSurface stitched = stitch(surface, place, Seams::sew_all);
    turn_closed_pieces_outward(stitched.sheet);
    take_triangles(surface, stitched);
  }

  ThinMesh build() && {
    for (ThinCell& cell : mesh_.cells) cell.axes = axes_of(cell);
    add_fins();
    std::vector<std::vector<Index>> around(mesh_.vertex_count);
    for (Index t = 0; t < std::ssize(triangles_); ++t) {
      for (const Index vertex : triangles_[t]) around[vertex].push_back(t);
    }
    for (ThinCell& cell : mesh_.cells) cell.curvature = fit_curvature(cell, around);
    return std::move(mesh_);
  }

 private:
  // In the file's numbers. So fans that share only a vertex stay joined there.
  void take_triangles(const Surface& surface, const StitchedSurface& stitched) {
    meshing::Unions same(stitched.sheet.vertices.size());
    for (size_t c = 0; const Index vertex : surface.faces.vertices) {
      const Index at_corner = stitched.of_corner[c++];
      if (at_corner >= 0) same.join(at_corner, stitched.of_vertex[vertex]);
    }
    std::vector<Index> in_file(stitched.sheet.vertices.size(), -1);
    mesh_.anchors.assign(mesh_.vertex_count, -1);
    for (Index vertex = 0; vertex < mesh_.vertex_count; ++vertex) {
      if (stitched.of_vertex[vertex] < 0) continue;
      Index& first = in_file[same.find(stitched.of_vertex[vertex])];
      if (first < 0) first = vertex;
      mesh_.anchors[vertex] = first;
    }
    for (size_t t = 0; meshing::Face face : stitched.sheet.triangles) {
      for (Index& corner : face) corner = in_file[same.find(corner)];
      triangles_.push_back(face);
      mesh_.cells.push_back(
          {.nodes = {face[0], face[1], face[2]}, .source = stitched.face_of[t++]});
    }
  }

  Mat3 axes_of(const ThinCell& cell) const {
    const auto corners =
        meshing::Triangle::of(mesh_.nodes, {cell.nodes[0], cell.nodes[1], cell.nodes[2]});
    const auto& [a, b, c] = corners;
    const double longest = std::max({(b - a).norm(), (c - b).norm(), (a - c).norm()});
    if (corners.area_vector().norm() < 1e-7 * longest * longest) {
      throw InputError(place_,
                       fmt::format("face {} at {} has a triangle that is a mere line",
                                   cell.source + 1, describe(corners.centroid())),
                       "remesh the surface there (faces are counted from 1)");
    }
    const Vec3 along = (b - a).normalized();
    Mat3 axes;
    axes << along, corners.normal().cross(along), corners.normal();
    return axes;
  }

  void add_fins() {
    meshing::for_each_edge(meshing::edge_uses(triangles_), [&](auto uses) {
      const auto [a, b] = uses[0].ends;
      Vec3 normal = mesh_.cells[uses[0].triangle].axes.col(2);
      const Vec3 beyond = mesh_.cells[uses.back().triangle].axes.col(2);
      if (normal.dot(beyond) > -0.9) normal = (normal + beyond).normalized();
      for (const meshing::EdgeUse& use : uses) {
        const meshing::Face& face = triangles_[use.triangle];
        int side = 0;
        while (meshing::sorted_edge(face[side], face[(side + 1) % 3]) != use.ends) ++side;
        mesh_.cells[use.triangle].nodes[3 + side] = static_cast<Index>(mesh_.nodes.size());
      }
      const Vec3 edge = mesh_.nodes[b] - mesh_.nodes[a];
      const Vec3 tip = mesh_.nodes[a] + (edge + edge.norm() * normal) / 2;
      mesh_.nodes.push_back(tip);
      mesh_.anchors.push_back(a);
    });
  }

  Vec3 centre_of(const ThinCell& cell) const {
    return (mesh_.nodes[cell.nodes[0]] + mesh_.nodes[cell.nodes[1]] + mesh_.nodes[cell.nodes[2]]) /
           3;
  }

  // Of the paraboloid nearest to the vertices around the cell. Angles between faces would not
  // converge on an unstructured mesh.
  Mat3 fit_curvature(const ThinCell& cell, const std::vector<std::vector<Index>>& around) const {
    using Terms = Eigen::Vector<double, 6>;
    std::vector<Index> near;
    const Vec3 centre = centre_of(cell);
    double fastest_turn = 0;  // of the normal, per length
    for (const Index corner : mesh_.corners_of(cell)) {
      const std::vector<Index>& fan = around[corner];
      for (size_t k = 0; k < fan.size(); k += 1 + fan.size() / 32) {  // a pole may have thousands
        const ThinCell& other = mesh_.cells[fan[k]];
        if (other.axes.col(2).dot(cell.axes.col(2)) <= kCreaseCosine) continue;
        near.insert(near.end(), triangles_[fan[k]].begin(), triangles_[fan[k]].end());
        const double apart = (centre_of(other) - centre).norm();
        if (apart > 0)
          fastest_turn =
              std::max(fastest_turn, (other.axes.col(2) - cell.axes.col(2)).norm() / apart);
      }
      near.push_back(corner);
    }
    sort_unique(near);
    double reach = 0;
    for (const Index vertex : near) reach = std::max(reach, (mesh_.nodes[vertex] - centre).norm());

    Eigen::Matrix<double, 6, 6> gram = Eigen::Matrix<double, 6, 6>::Zero();
    Terms heights = Terms::Zero();
    for (const Index vertex : near) {
      const Vec3 p = cell.axes.transpose() * (mesh_.nodes[vertex] - centre) / reach;
      const Terms terms(1, p.x(), p.y(), p.x() * p.x() / 2, p.x() * p.y() / std::sqrt(2.0),
                        p.y() * p.y() / 2);
      gram += terms.lazyProduct(terms.transpose());
      heights += p.z() * terms;
    }
    gram.diagonal().tail<3>().array() += 1e-6;  // what the vertices leave open is flat
    const Terms fit = gram.llt().solve(heights) / reach;
    const double twist = fit[4] / std::sqrt(2.0);
    // Beside creases few vertices are left. If they lie near a conic, the fit swings between them.
    const double largest = std::abs(fit[3] + fit[5]) / 2 + std::hypot((fit[3] - fit[5]) / 2, twist);
    const double share = largest > 2 * fastest_turn ? 2 * fastest_turn / largest : 1;
    return share * Mat3{{twist, fit[5], 0}, {-fit[3], -twist, 0}, {0, 0, 0}};
  }

  const std::string& place_;
  ThinMesh mesh_;
  std::vector<meshing::Face> triangles_;
};

}  // namespace

ThinMesh shell_mesh(const Surface& surface, const std::string& place) {
  return ShellBuilder(surface, place).build();
}

}  // namespace pliant
