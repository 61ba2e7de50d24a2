#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/mesh/mesh_draft.hpp"

namespace pliant {

// A set may come before its members, so it holds their numbers until the file has been read.
struct AbaqusRange {
  std::int64_t first, last, step = 1;
  int instance = 0;
  std::int8_t face = 0;       // in a surface: n for Sn, or 0 for the element itself
  bool is_generated = false;  // and so may pass over numbers that are not in use
};

struct AbaqusSet {
  std::string name;  // as first spelled
  std::vector<AbaqusRange> ranges;

  void add(const AbaqusRange& range);
};

enum class AbaqusKind { nodes, elements, node_surface, element_surface };

// By kind, and then by `abaqus_key`.
struct AbaqusSets {
  std::array<std::map<std::string, AbaqusSet>, 4> by_kind;

  auto& operator[](AbaqusKind kind) { return by_kind[static_cast<int>(kind)]; }
  const auto& operator[](AbaqusKind kind) const { return by_kind[static_cast<int>(kind)]; }
  AbaqusSet& find_or_add(AbaqusKind kind, const std::string& name);
};

// Of a part, or of a file that has none.
struct AbaqusMesh {
  MeshDraft draft;
  std::vector<std::int64_t> node_numbers;
  Numbering element_numbering;

  // Positions in the draft. A member that does not exist is an InputError at `path`.
  std::vector<Index> members(AbaqusKind kind, const AbaqusRange& range, const std::string& set,
                             const std::filesystem::path& path) const;
  // How many there may be, without listing them.
  double most_members(const AbaqusRange& range) const;
};

struct AbaqusInstance {
  std::string name;  // empty for a mesh outside an assembly
  std::shared_ptr<AbaqusMesh> mesh;
  Eigen::Isometry3d placement = Eigen::Isometry3d::Identity();
};

// One draft of all the instances, in their places, with the sets and surfaces. It uses them up.
MeshDraft assemble(std::span<const AbaqusInstance> instances, const AbaqusSets& sets,
                   const std::filesystem::path& path);

}  // namespace pliant
