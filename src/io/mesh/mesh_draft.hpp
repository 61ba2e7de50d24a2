#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/types.hpp"
#include "io/mesh/element_shape.hpp"
#include "io/mesh/numbering.hpp"

namespace pliant {

class Scanner;

// A mesh as a file states it, in the file's own numbers. Each format fills one in, and
// `build_mesh` does the rest.
struct MeshDraft {
  struct Element {
    ElementShape shape;
    std::int64_t number;
    size_t first_node;  // in `element_nodes`
  };
  struct Set {
    std::vector<Index> nodes;  // positions, as `node_numbering` gives them
    std::vector<Index> elements;
  };
  // Several formats number their sets, and start anew in each dimension.
  struct SetNumber {
    int dimension;
    std::int64_t number;
    std::string prefix;  // of its name, where a file has several series of numbers
    auto operator<=>(const SetNumber&) const = default;
  };

  std::vector<Vec3> nodes;
  Numbering node_numbering;
  std::vector<Element> elements;
  std::vector<std::int64_t> element_nodes;
  std::map<std::string, Set> named_sets;
  std::map<SetNumber, Set> numbered_sets;
  std::map<SetNumber, std::string> set_names;
  std::vector<std::string> notices;
  bool repeats_cells = false;  // by design, once for each set

  // Both return the position of what they add. A bad node is refused at the scanner's place.
  Index add_node(const Scanner& in, std::int64_t number, const Vec3& position);
  Index add_element(ElementShape shape, std::int64_t number,
                    std::span<const std::int64_t> node_numbers);

  size_t size() const { return nodes.size() + elements.size(); }
  int dimension() const;  // the highest among the elements
  std::span<const std::int64_t> node_numbers_of(Index element) const;
  // Of a node that the element uses. One that does not exist is an InputError at `path`.
  Index position_of(std::int64_t node, Index element, const std::filesystem::path& path) const;

  // Zero stands for no set.
  void label_node(Index node, std::int64_t set);
  void label_element(Index element, std::int64_t set);
};

}  // namespace pliant
