#include "io/splats/ply_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "geometry/splats.hpp"

namespace pliant {
namespace {

constexpr std::int64_t kPlyBlockRows = 256, kSampledPlyBlocks = 64;

}  // namespace

PlyTables::PlyTables(const std::filesystem::path& path) : path_(path) {
  Scanner in(path, 0, 2 * kLongestPlyHeader);
  header_ = read_ply_header(in);
  const bool has_lists = std::ranges::any_of(
      header_.elements, [](const PlyElement& e) { return e.count != 0 && e.has_lists(); });
  header_.byte_order && !has_lists ? reckon_blocks(in) : walk_to_blocks();
}

void PlyTables::reckon_blocks(const Scanner& after_header) {
  size_t start = after_header.offset();
  for (const PlyElement& element : header_.elements) {
    const Index count = count_ply_entries(after_header, element);
    const size_t size = element.binary_size();
    std::vector<size_t>& blocks = blocks_.emplace_back();
    for (size_t row = 0; row < count; row += kPlyBlockRows) blocks.push_back(start + row * size);
    start += count * size;
    if (start > after_header.file_size()) after_header.fail_cut_off();
    blocks.push_back(start);
  }
}

void PlyTables::walk_to_blocks() {
  Scanner in(path_);
  read_ply_header(in);
  PlyEntry entry;
  for (const PlyElement& element : header_.elements) {
    const Index count = count_ply_entries(in, element);
    std::vector<size_t>& blocks = blocks_.emplace_back();
    for (Index row = 0; row < count; ++row) {
      if (row % kPlyBlockRows == 0) blocks.push_back(in.offset());
      entry.read(in, element);
    }
    blocks.push_back(in.offset());
  }
  if (!in.is_binary()) in.expect_end();
}

const PlyElement& PlyTables::element(std::string_view name) const {
  if (const PlyElement* found = header_.find(name)) return *found;
  throw InputError(path_, fmt::format("the file has no element '{}'", name), "export it again");
}

int PlyTables::column(const PlyElement& element, std::string_view name) const {
  const auto found = element.find(name);
  if (found && !element.properties[*found].length_type) return *found;
  throw InputError(path_, fmt::format("element '{}' has no property '{}'", element.name, name),
                   "export the file again, as points or in the layout of 3D Gaussian Splatting");
}

void PlyTables::read(const PlyElement& element, Index first, Index count,
                     const std::function<void(Index, Row)>& use) const {
  const std::vector<size_t>& blocks = blocks_[&element - header_.elements.data()];
  const std::int64_t end = first + count;
  PlyEntry entry;
  for (std::int64_t block = first / kPlyBlockRows; block * kPlyBlockRows < end; ++block) {
    Scanner in(path_, blocks[block], blocks[block + 1] - blocks[block]);
    in.trust_decimal_commas();
    if (header_.byte_order) in.start_binary(*header_.byte_order);
    const std::int64_t block_end = std::min(end, (block + 1) * kPlyBlockRows);
    for (std::int64_t row = block * kPlyBlockRows; row < block_end; ++row) {
      entry.read(in, element);
      if (row >= first) use(row - first, entry.scalars);
    }
  }
}

void PlyTables::sample(const PlyElement& element, const std::function<void(Row)>& use) const {
  const std::int64_t blocks = (element.count + kPlyBlockRows - 1) / kPlyBlockRows;
  const std::int64_t taken = std::min(blocks, kSampledPlyBlocks);
  for (std::int64_t k = 0; k < taken; ++k) {
    const std::int64_t first = (2 * k + 1) * blocks / (2 * taken) * kPlyBlockRows;
    read(element, first, std::min(kPlyBlockRows, element.count - first),
         [&](Index, Row row) { use(row); });
  }
}

HarmonicColumns harmonic_columns(const PlyTables& ply, const PlyElement& element) {
  const auto count = std::ranges::count_if(element.properties, [](const PlyProperty& property) {
    return starts_ignoring_case(property.name, "f_rest_");
  });
  HarmonicColumns found;
  int& degree = found.degree;
  while (degree < kHighestSplatDegree && 3 * degree * (degree + 2) < count) ++degree;
  if (3 * degree * (degree + 2) != count) {
    throw InputError(ply.path(),
                     fmt::format("{} f_rest properties fit no degree of harmonics", count),
                     "export degree 0 to 4, which have 0, 9, 24, 45 and 72");
  }
  for (int k = 0; k < count; ++k) {
    found.columns.push_back(ply.column(element, fmt::format("f_rest_{}", k)));
  }
  return found;
}

}  // namespace pliant
