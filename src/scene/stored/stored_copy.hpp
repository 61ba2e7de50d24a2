#pragma once

#include "scene/stored/tables.hpp"

// A copy's kernels and affine frame are stored where the body that it shares them with has them.
namespace pliant {

inline void store_copy_map(ResultWriter& writer, const std::string& group,
                           const Eigen::Affine3d& map) {
  store_shared(writer, group + "/copy_map", map.affine().reshaped());
}

// From the part to its kernels and its affine frame. None unless it is a copy.
inline std::optional<Eigen::Affine3d> stored_way_back(const ResultReader& result, size_t part) {
  if (!result.file().contains(part_group(part) + "/copy_map")) return std::nullopt;
  Eigen::Affine3d map = Eigen::Affine3d::Identity();
  map.affine() = required_table(result, part, "copy_map", 12).col(0).reshaped(3, 4);
  map = map.inverse();
  if (!map.matrix().allFinite()) result.file().fail("its table of copy_map");
  return map;
}

}  // namespace pliant
