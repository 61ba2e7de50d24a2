#include "io/mesh/mesh_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/sort_unique.hpp"
#include "io/mesh/edge_nodes.hpp"

namespace pliant {
namespace {

CornerList sorted_corners(std::span<const Index> corners) {
  CornerList key;
  key.fill(std::numeric_limits<Index>::max());
  std::ranges::copy(corners, key.begin());
  std::ranges::sort(key);
  return key;
}

// The thickness below which round-off hides what lies between these bounds.
double resolution(const Bounds& bounds) {
  const double reach = bounds.min().cwiseAbs().cwiseMax(bounds.max().cwiseAbs()).maxCoeff();
  return 1e-12 * bounds.diagonal().norm() + 4 * std::numeric_limits<double>::epsilon() * reach;
}

// A number alone, unless sets of several dimensions have it: then surface_1 and volume_1.
std::string name_of_set(const MeshDraft& draft, const MeshDraft::SetNumber& set) {
  if (draft.set_names.contains(set)) return draft.set_names.at(set);
  constexpr const char* kKinds[]{"point", "curve", "surface", "volume"};
  for (int dimension = 0; dimension <= 3; ++dimension) {
    const MeshDraft::SetNumber other{dimension, set.number, set.prefix};
    if (other != set && draft.numbered_sets.contains(other) && !draft.set_names.contains(other)) {
      return fmt::format("{}{}_{}", set.prefix, kKinds[set.dimension], set.number);
    }
  }
  return set.prefix + std::to_string(set.number);
}

class MeshBuilder {
 public:
  MeshBuilder(MeshDraft draft, const std::filesystem::path& path)
      : draft_(std::move(draft)), path_(path) {}

  Mesh build(std::vector<std::string>* notices, Triangles triangles) {
    mesh_.nodes = std::move(draft_.nodes);
    find_nodes();
    choose_dimension_and_order();
    make_cells();
    if (mesh_.dimension == 3 || triangles == Triangles::flat) {
      if (mesh_.dimension == 2) move_into_plane();
      check_shapes();
      orient_cells(mesh_);
    }
    merge_repeats();
    make_groups();
    if (split_count_ > 0) draft_.notices.push_back(split_notice());
    if (notices) std::ranges::move(draft_.notices, std::back_inserter(*notices));
    return std::move(mesh_);
  }

 private:
  Index element_count() const { return static_cast<Index>(draft_.elements.size()); }
  const ShapeFacts& facts(Index element) const { return facts_of(draft_.elements[element].shape); }
  std::span<const Index> nodes_of(Index element) const {
    return std::span(nodes_).subspan(draft_.elements[element].first_node, facts(element).nodes);
  }
  std::vector<CornerList> pieces_of(Index element) const {
    return split_element(draft_.elements[element].shape, nodes_of(element));
  }
  Index element_of(Index cell) const {
    return std::ranges::upper_bound(first_cell_, cell) - first_cell_.begin() - 1;
  }

  [[noreturn]] void refuse(Index element, const std::string& fault, const std::string& cure) const {
    Vec3 centre = Vec3::Zero();
    const auto corners = nodes_of(element).first(facts(element).corners);
    for (const Index node : corners) centre += mesh_.nodes[node] / corners.size();
    throw InputError(path_,
                     fmt::format("element {} at {} {}", draft_.elements[element].number,
                                 describe(centre), fault),
                     cure);
  }

  void find_nodes() {
    nodes_.reserve(draft_.element_nodes.size());
    for (Index e = 0; e < element_count(); ++e) {
      for (const std::int64_t node : draft_.node_numbers_of(e))
        nodes_.push_back(draft_.position_of(node, e, path_));
    }
  }

  void choose_dimension_and_order() {
    mesh_.dimension = draft_.dimension();
    if (mesh_.dimension < 2) {
      throw InputError(path_, "the file has no cells",
                       "check that it is whole, and that the body was meshed before it was saved");
    }
    Index first = 0;
    while (facts(first).dimension < mesh_.dimension) ++first;
    mesh_.order = facts(first).order();
  }

  void make_cells() {
    auto& cells = mesh_.connectivity;
    first_cell_.push_back(0);
    for (Index e = 0; e < element_count(); ++e) {
      if (facts(e).dimension == mesh_.dimension) {
        if (facts(e).order() != mesh_.order) {
          refuse(e, fmt::format("is of order {}, unlike those before it", facts(e).order()),
                 "mesh the whole body at one order");
        }
        if (facts(e).is_simplex()) {
          cells.insert(cells.end(), nodes_of(e).begin(), nodes_of(e).end());
        } else {
          add_pieces(e);
        }
      }
      first_cell_.push_back(mesh_.cell_count());
    }
  }

  void add_pieces(Index element) {
    const auto pieces = pieces_of(element);
    if (pieces.empty()) refuse(element, "is flat", "remove it, or mesh the body again");
    for (const CornerList& piece : pieces) {
      mesh_.connectivity.insert(mesh_.connectivity.end(), piece.begin(),
                                piece.begin() + mesh_.corners_per_cell());
    }
    ++split_count_;
  }

  void move_into_plane() {
    Bounds bounds;
    for (const Index node : mesh_.connectivity) bounds.extend(mesh_.nodes[node]);
    if (bounds.sizes().z() > 1e3 * resolution(bounds)) {
      throw InputError(
          path_, "this is a surface, not a volume mesh",
          "fill it with tetrahedra (Gmsh saves them if a Physical Volume holds them); "
          "a 2D mesh must lie in a plane z = const, and a shell needs method = \"shell\"");
    }
    for (Vec3& node : mesh_.nodes) node.z() = 0;
  }

  void check_shapes() const {
    for (Index e = 0; e < element_count(); ++e) {
      const Index first = first_cell_[e];
      for (Index c = first; c < first_cell_[e + 1]; ++c) {
        for (const Index node : mesh_.corners(std::min(c + 8, mesh_.cell_count() - 1)))
          __builtin_prefetch(&mesh_.nodes[node]);  // a file may list its cells in any order
        if (facts(e).is_simplex()) {
          if (is_flat_cell(mesh_, c)) refuse(e, "is flat", "remove it, or mesh the body again");
        } else if (is_flat_cell(mesh_, c) ||
                   signed_volume(mesh_, c) * signed_volume(mesh_, first) < 0) {
          refuse(e, "is too flat or too distorted to be split",
                 "mesh the body again, best with tetrahedra or triangles");
        }
      }
    }
  }

  // For each cell, the first one with the same corners.
  std::vector<Index> find_originals() const {
    std::vector<std::pair<CornerList, Index>> cells(mesh_.cell_count());
    for (Index c = 0; c < mesh_.cell_count(); ++c) cells[c] = {sorted_corners(mesh_.corners(c)), c};
    std::sort(cells.begin(), cells.end());
    std::vector<Index> originals(cells.size());
    for (size_t i = 0, first = 0; i < cells.size(); ++i) {
      if (cells[i].first != cells[first].first) first = i;
      originals[cells[i].second] = cells[first].second;
    }
    return originals;
  }

  void merge_repeats() {
    const std::vector<Index> originals = find_originals();
    std::vector<Index> kept;
    kept.reserve(mesh_.connectivity.size());
    for (Index c = 0; c < mesh_.cell_count(); ++c) {
      if (originals[c] == c) {
        merged_.push_back(static_cast<Index>(kept.size() / mesh_.nodes_per_cell()));
        kept.insert(kept.end(), mesh_.cell(c).begin(), mesh_.cell(c).end());
      } else if (draft_.repeats_cells) {
        merged_.push_back(merged_[originals[c]]);
      } else {
        refuse(element_of(c),
               fmt::format("repeats element {}", draft_.elements[element_of(originals[c])].number),
               "remove one of the two");
      }
    }
    mesh_.connectivity = std::move(kept);
  }

  Group make_group(const std::string& name, const MeshDraft::Set& set) const {
    Group group{.name = name, .nodes = set.nodes};
    std::vector<CornerList> facets;
    for (const Index e : set.elements) {
      group.nodes.insert(group.nodes.end(), nodes_of(e).begin(), nodes_of(e).end());
      for (Index c = first_cell_[e]; c < first_cell_[e + 1]; ++c) group.cells.push_back(merged_[c]);
      if (facts(e).dimension != mesh_.dimension - 1) continue;
      for (const CornerList& piece : pieces_of(e)) {
        facets.push_back(sorted_corners(std::span(piece).first(mesh_.dimension)));
      }
    }
    sort_unique(group.cells);
    sort_unique(facets);
    for (const CornerList& facet : facets) {
      group.facets.insert(group.facets.end(), facet.begin(), facet.begin() + mesh_.dimension);
    }
    return group;
  }

  void make_groups() {
    for (const auto& [number, set] : draft_.numbered_sets) {
      MeshDraft::Set& named = draft_.named_sets[name_of_set(draft_, number)];
      named.nodes.insert(named.nodes.end(), set.nodes.begin(), set.nodes.end());
      named.elements.insert(named.elements.end(), set.elements.begin(), set.elements.end());
    }
    for (const auto& [name, set] : draft_.named_sets) mesh_.groups.push_back(make_group(name, set));

    const EdgeNodes edge_nodes(mesh_);
    std::vector<bool> seen(mesh_.nodes.size());
    for (Group& group : mesh_.groups) {
      for (size_t f = 0; f < group.facets.size(); f += mesh_.dimension) {
        const auto nodes = edge_nodes.nodes_of_facet({&group.facets[f], size_t(mesh_.dimension)});
        group.nodes.insert(group.nodes.end(), nodes.begin(), nodes.end());
      }
      keep_each_once(group.nodes, seen);
    }
  }

  // Faster than sorting, as a node comes once for each of its twenty or so cells. Leaves `seen`
  // all false, as it finds it.
  static void keep_each_once(std::vector<Index>& nodes, std::vector<bool>& seen) {
    std::vector<Index> distinct;
    for (const Index node : nodes) {
      if (!seen[node]) distinct.push_back(node);
      seen[node] = true;
    }
    for (const Index node : distinct) seen[node] = false;
    std::ranges::sort(distinct);
    nodes = std::move(distinct);
  }

  std::string split_notice() const {
    const bool solid = mesh_.dimension == 3;
    return fmt::format("{}: split its {} ({} in all); the mesh has {} {}", path_.string(),
                       solid ? "hexahedra, wedges and pyramids" : "quadrilaterals", split_count_,
                       mesh_.cell_count(), solid ? "tetrahedra" : "triangles");
  }

  MeshDraft draft_;
  const std::filesystem::path& path_;
  Mesh mesh_;
  std::vector<Index> nodes_;       // the positions of `draft_.element_nodes`
  std::vector<Index> first_cell_;  // of each element, before repeats are merged
  std::vector<Index> merged_;      // where each of those cells ends up
  Index split_count_ = 0;
};

}  // namespace

bool is_flat_cell(const Mesh& mesh, Index cell) {
  Bounds bounds;
  for (const Index node : mesh.corners(cell)) bounds.extend(mesh.nodes[node]);
  const double length = bounds.diagonal().norm();
  const double largest_facet = mesh.dimension == 3 ? length * length : length;
  return !(std::abs(signed_volume(mesh, cell)) > largest_facet * resolution(bounds));
}

Mesh build_mesh(MeshDraft draft, const std::filesystem::path& path,
                std::vector<std::string>* notices, Triangles triangles) {
  return MeshBuilder(std::move(draft), path).build(notices, triangles);
}

}  // namespace pliant
