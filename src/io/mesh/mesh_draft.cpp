#include "io/mesh/mesh_draft.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "io/scanner.hpp"

namespace pliant {

Index MeshDraft::add_node(const Scanner& in, std::int64_t number, const Vec3& position) {
  if (!position.allFinite()) {
    in.fail(fmt::format("node {} lies at {}", number, describe(position)),
            "coordinates must be finite; mesh the body again");
  }
  if (!node_numbering.add(number)) {
    in.fail(fmt::format("node {} is defined twice", number), "give each node its own number");
  }
  nodes.push_back(position);
  return static_cast<Index>(nodes.size() - 1);
}

Index MeshDraft::add_element(ElementShape shape, std::int64_t number,
                             std::span<const std::int64_t> node_numbers) {
  elements.push_back({shape, number, element_nodes.size()});
  element_nodes.insert(element_nodes.end(), node_numbers.begin(),
                       node_numbers.begin() + facts_of(shape).nodes);
  return static_cast<Index>(elements.size() - 1);
}

int MeshDraft::dimension() const {
  int highest = 0;
  for (const Element& element : elements)
    highest = std::max(highest, facts_of(element.shape).dimension);
  return highest;
}

std::span<const std::int64_t> MeshDraft::node_numbers_of(Index element) const {
  const Element& stated = elements[element];
  return std::span(element_nodes).subspan(stated.first_node, facts_of(stated.shape).nodes);
}

Index MeshDraft::position_of(std::int64_t node, Index element,
                             const std::filesystem::path& path) const {
  if (const auto position = node_numbering.find(node)) return *position;
  throw InputError(
      path,
      fmt::format("element {} uses node {}, which does not exist", elements[element].number, node),
      fmt::format("the file has {} nodes; check their numbers, or export it again",
                  node_numbering.size()));
}

void MeshDraft::label_node(Index node, std::int64_t set) {
  if (set != 0) numbered_sets[{0, set}].nodes.push_back(node);
}

void MeshDraft::label_element(Index element, std::int64_t set) {
  const int dimension = facts_of(elements[element].shape).dimension;
  if (set != 0) numbered_sets[{dimension, set}].elements.push_back(element);
}

}  // namespace pliant
