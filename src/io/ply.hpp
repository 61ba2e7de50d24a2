#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/scanner.hpp"

// What PLY files of splats and of surfaces have in common.
namespace pliant {

inline constexpr size_t kLongestPlyHeader = 1'000'000;  // bytes

struct PlyProperty {
  std::string name;
  NumberType type;
  std::optional<NumberType> length_type;  // of a list
};

struct PlyElement {
  std::string name;
  std::int64_t count;
  std::vector<PlyProperty> properties;

  std::optional<int> find(std::string_view property) const;
  bool has_lists() const;
  size_t binary_size() const;  // of one entry whose lists are empty
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  // none for text
  std::vector<PlyElement> elements;

  const PlyElement* find(std::string_view element) const;
};

// Leaves the scanner ready for the first entry.
PlyHeader read_ply_header(Scanner& in);

// The number of entries, refused if the rest of the file cannot hold them.
Index count_ply_entries(const Scanner& in, const PlyElement& element);

// One entry of an element. Reading the next into the same object saves its storage.
struct PlyEntry {
  std::vector<double> scalars;             // by property
  std::vector<std::vector<double>> lists;  // by property

  void read(Scanner& in, const PlyElement& element);
};

// The start of the header of a little-endian file, up to the vertices' x, y and z as doubles.
std::string ply_points_header(size_t count);

template <class T>
void append_little_endian(std::string& bytes, T value) {
  auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
  if (std::endian::native == std::endian::big) std::ranges::reverse(raw);
  bytes.append(raw.data(), raw.size());
}

}  // namespace pliant
