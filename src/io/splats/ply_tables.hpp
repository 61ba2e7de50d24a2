#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "io/ply.hpp"

namespace pliant {

// A PLY file whose rows are fetched from disk a few at a time, from anywhere in an element.
class PlyTables {
 public:
  using Row = std::span<const double>;  // by property

  // Refuses a file that does not hold all that it announces, so that no later read can fail.
  explicit PlyTables(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  const PlyHeader& header() const { return header_; }

  // These refuse a file that lacks what is asked for.
  const PlyElement& element(std::string_view name) const;
  int column(const PlyElement& element, std::string_view name) const;

  // Calls `use(i, row)` for row `first + i`, with i below `count`.
  void read(const PlyElement& element, Index first, Index count,
            const std::function<void(Index, Row)>& use) const;

  // Some thousands of rows from all over the element, or all if it has no more.
  void sample(const PlyElement& element, const std::function<void(Row)>& use) const;

 private:
  void reckon_blocks(const Scanner& after_header);
  void walk_to_blocks();

  std::filesystem::path path_;
  PlyHeader header_;
  std::vector<std::vector<size_t>> blocks_;  // by element: where its blocks start, then its end
};

// The properties f_rest_0, f_rest_1 and so on.
struct HarmonicColumns {
  int degree = 0;
  std::vector<int> columns;
};

HarmonicColumns harmonic_columns(const PlyTables& ply, const PlyElement& element);

}  // namespace pliant
