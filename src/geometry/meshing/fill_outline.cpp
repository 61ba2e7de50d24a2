#include "geometry/meshing/fill_outline.hpp"

#include <cmath>
#include <map>

#include "base/error.hpp"
#include "geometry/meshing/delaunay.hpp"
#include "geometry/meshing/outline.hpp"
#include "geometry/meshing/triangle_tree.hpp"

namespace pliant::meshing {
namespace {

constexpr double kLeastTriangleSine = 0.43;  // of a little over 25°

// Of the smallest angle; negative if the triangle is turned over.
double smallest_sine(const Triangle& t) {
  const Vec3 lengths((t.b - t.a).norm(), (t.c - t.b).norm(), (t.a - t.c).norm());
  return 2 * t.area_vector().z() * lengths.minCoeff() / lengths.prod();
}

class OutlineFiller {
 public:
  explicit OutlineFiller(const Outline& outline)
      : outline_(outline),
        delaunay_(bounds_of(outline.corners())),
        corner_nodes_(delaunay_.insert_all(outline.corners())),
        first_added_(static_cast<Index>(points().size())) {
    for (Index s = 0; s < std::ssize(outline.sides()); ++s) {
      const auto [a, b] = outline.sides()[s];
      pieces_[sorted_edge(corner_nodes_[a], corner_nodes_[b])] = s;
    }
  }

  // In rounds: first the outline is made of edges, then skinny triangles go, then the largest.
  Mesh fill(Index target_cells) && {
    std::vector<Face> inside;
    bool is_graded = false;
    // Good angles in a hairline would take as many nodes as it is longer than wide.
    const std::ptrdiff_t most_nodes = target_cells + 50 * std::ssize(outline_.corners()) + 10000;
    for (std::ptrdiff_t nodes = 0; nodes < std::ssize(points());) {
      nodes = std::ssize(points());
      inside = inside_triangles();
      if (nodes > 2 * most_nodes) break;  // sides closer than the grid can tell
      const bool is_spent = nodes > most_nodes;
      if (split_pieces(unfit_pieces(is_spent)) || is_spent) continue;
      is_graded |= !insert_centres(skinny_circles(inside), inside.size());
      const auto lacking = target_cells - std::ssize(inside) - 2 * (std::ssize(points()) - nodes);
      if (is_graded && lacking > 0) insert_centres(largest_circles(inside), (lacking + 1) / 2);
    }
    Mesh mesh{.dimension = 2, .nodes = points()};
    smooth(mesh.nodes, inside);
    for (const Face& face : inside) std::ranges::copy(face, std::back_inserter(mesh.connectivity));
    return mesh;
  }

 private:
  struct Circle {
    Vec3 centre;
    double radius;
  };

  const std::vector<Vec3>& points() const { return delaunay_.points(); }
  double length(const Edge& edge) const { return (points()[edge[0]] - points()[edge[1]]).norm(); }
  bool is_corner(Index node) const { return node < first_added_; }
  bool encroaches(const Vec3& point, const Edge& piece) const {
    return (points()[piece[0]] - point).dot(points()[piece[1]] - point) < 0;
  }

  std::vector<Face> inside_triangles() {
    delaunay_.label_fresh_cells([&](const Face& face) {
      // Rounding to the grid can make a triangle of three nodes on one side.
      const Triangle t = Triangle::of(points(), face);
      const double height = t.area_vector().z() / ((t.b - t.a).norm() + (t.c - t.a).norm());
      return height > 0.01 * delaunay_.resolution() && outline_.contains(t.centroid());
    });
    std::vector<Face> inside;
    for (const auto& cell : delaunay_.cells()) {
      if (cell.state == Delaunay<2>::State::inside) inside.push_back(cell.nodes);
    }
    return inside;
  }

  // Those that are no edge of an inside triangle, or face an obtuse angle in it.
  std::vector<Edge> unfit_pieces(bool allows_obtuse) const {
    std::map<Edge, Index> unfit = pieces_;
    for (const auto& [nodes, neighbours, state] : delaunay_.cells()) {
      for (int k = 0; k < 3 && state == Delaunay<2>::State::inside; ++k) {
        if (delaunay_.cells()[neighbours[k]].state == state) continue;
        const Edge edge = sorted_edge(nodes[(k + 1) % 3], nodes[(k + 2) % 3]);
        if (allows_obtuse || !encroaches(points()[nodes[k]], edge)) unfit.erase(edge);
      }
    }
    std::vector<Edge> edges;
    edges.reserve(unfit.size());
    for (const auto& [edge, side] : unfit) edges.push_back(edge);
    std::ranges::stable_sort(
        edges, {}, [&](const Edge& e) { return delaunay_.curve_position(points()[e[0]]); });
    return edges;
  }

  // Beside a corner the cut is at a power of two from it. The sides of a sharp corner are then cut
  // alike, and stop encroaching on each other.
  bool split_pieces(std::span<const Edge> edges) {
    const size_t before = points().size();
    for (const Edge& edge : edges) {
      const auto piece = pieces_.find(edge);
      if (piece == pieces_.end()) continue;
      const auto [a, b] = edge;
      const double whole = length(edge);
      const double cut =
          is_corner(a) && !is_corner(b) ? std::exp2(std::round(std::log2(whole / 2))) : whole / 2;
      const auto next = static_cast<Index>(points().size());
      if (delaunay_.insert(points()[a] + cut / whole * (points()[b] - points()[a]), 0) != next)
        continue;
      side_of_node_[next] = pieces_[{a, next}] = pieces_[{b, next}] = piece->second;
      pieces_.erase(piece);
    }
    return points().size() > before;
  }

  // Whether the edge cuts evenly across a sharp corner, where no triangle can be made better.
  bool spans_sharp_corner(const Edge& edge) const {
    const auto one = side_of_node_.find(edge[0]), other = side_of_node_.find(edge[1]);
    if (one == side_of_node_.end() || other == side_of_node_.end()) return false;
    if (one->second == other->second) return false;
    return std::ranges::any_of(outline_.sides()[one->second], [&](Index corner) {
      const Index apex = corner_nodes_[corner];
      const double leg = length({apex, edge[0]});
      return std::ranges::count(outline_.sides()[other->second], corner) > 0 &&
             length(edge) < leg && std::abs(length({apex, edge[1]}) - leg) < 1e-3 * leg;
    });
  }

  Circle circle_of(const Face& face) const {
    const Vec3 centre = delaunay_.circumcentre(face);
    return {centre, (centre - points()[face[0]]).norm()};
  }

  std::vector<Circle> skinny_circles(std::span<const Face> triangles) const {
    std::vector<Circle> circles;
    for (const Face& face : triangles) {
      if (smallest_sine(Triangle::of(points(), face)) >= kLeastTriangleSine) continue;
      const Edge shortest =
          std::ranges::min({Edge{face[0], face[1]}, Edge{face[1], face[2]}, Edge{face[2], face[0]}},
                           {}, [&](const Edge& edge) { return length(edge); });
      if (!spans_sharp_corner(shortest)) circles.push_back(circle_of(face));
    }
    return circles;
  }

  std::vector<Circle> largest_circles(std::span<const Face> triangles) const {
    std::vector<Circle> circles;
    double largest = 0;
    for (const Face& face : triangles) {
      circles.push_back(circle_of(face));
      largest = std::max(largest, circles.back().radius);
    }
    std::erase_if(circles, [&](const Circle& circle) { return circle.radius < 0.75 * largest; });
    return circles;
  }

  // Inserts the centres of circles that are still empty, or splits the pieces that they encroach
  // on.
  bool insert_centres(const std::vector<Circle>& circles, size_t most) {
    if (circles.empty()) return false;
    std::vector<Edge> edges;
    edges.reserve(pieces_.size());
    for (const auto& [edge, side] : pieces_) edges.push_back(edge);
    const BoxTree discs = BoxTree::over(edges, [&](const Edge& edge) {
      return box_around((points()[edge[0]] + points()[edge[1]]) / 2, length(edge) / 2);
    });

    // The largest first, roughly, and among equals along the curve.
    const Bounds bounds = bounds_of(outline_.corners());
    std::vector<std::tuple<double, std::uint64_t, size_t>> order;
    for (size_t c = 0; c < circles.size(); ++c) {
      if (!(bounds.exteriorDistance(circles[c].centre) < delaunay_.resolution())) continue;
      order.emplace_back(-std::floor(16 * std::log2(circles[c].radius)),
                         delaunay_.curve_position(circles[c].centre), c);
    }
    std::ranges::sort(order);

    const size_t before = points().size();
    for (const auto& [rank, position, c] : order) {
      if (points().size() >= before + most) break;
      const Circle& circle = circles[c];
      std::vector<Edge> encroached;
      discs.search_box(Bounds(circle.centre), [&](Index e) {
        if (encroaches(circle.centre, edges[e])) encroached.push_back(edges[e]);
      });
      if (encroached.empty()) delaunay_.insert(circle.centre, 0.999 * circle.radius);
      split_pieces(encroached);
    }
    return points().size() > before;
  }

  // Moves each inner node to the middle of its neighbours, if that opens its smallest angle.
  void smooth(std::vector<Vec3>& nodes, std::span<const Face> triangles) const {
    std::vector<std::vector<Edge>> rings(nodes.size());
    for (const Face& face : triangles) {
      for (int k = 0; k < 3; ++k) rings[face[k]].push_back({face[(k + 1) % 3], face[(k + 2) % 3]});
    }
    for (int pass = 0; pass < 4; ++pass) {
      for (Index node = first_added_; node < std::ssize(nodes); ++node) {
        if (side_of_node_.contains(node)) continue;
        const auto worst_with = [&](const Vec3& point) {
          double worst = 1;
          for (const auto& [a, b] : rings[node]) {
            worst = std::min(worst, smallest_sine({point, nodes[a], nodes[b]}));
          }
          return worst;
        };
        Vec3 middle = nodes[node];
        for (const Edge& far : rings[node])
          middle += (nodes[far[0]] - nodes[node]) / rings[node].size();
        if (worst_with(middle) > worst_with(nodes[node])) nodes[node] = middle;
      }
    }
  }

  const Outline& outline_;
  Delaunay<2> delaunay_;
  std::vector<Index> corner_nodes_;
  Index first_added_;
  std::map<Edge, Index> pieces_;  // the parts into which sides are cut, each with its side
  std::map<Index, Index> side_of_node_;
};

}  // namespace

Mesh fill_outline(const Surface& flat, Index target_cells, const std::string& place) {
  const Outline outline(flat, place);
  if (outline.sides().empty()) {
    throw InputError(place, "the outline encloses no area",
                     "give closed loops that do not run back along themselves");
  }
  return OutlineFiller(outline).fill(target_cells);
}

}  // namespace pliant::meshing
