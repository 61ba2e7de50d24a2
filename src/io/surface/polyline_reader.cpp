#include "io/surface/polyline_reader.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/splats/xyz_columns.hpp"
#include "io/table_rows.hpp"

namespace pliant {
namespace {

constexpr const char* kPolylineCure = "write x, y and z of a point on each line, in their order";

// Of x, y and z. One that a flat line lacks comes after the last column.
ColumnTriple polyline_columns(const TableRows& rows) {
  const TextRow& first = rows.row();
  for (const LineAbove& line : rows.lines_above()) {
    TextRow title;
    title.split(line.text, first.separator());
    if (title.size() != first.size()) continue;
    if (const auto titled = titled_coordinates(title)) return *titled;
    if (!line.is_comment && title.count_numbers() >= 2) {
      throw InputError(rows.in().place_of(line.offset), "this is neither a point nor a header",
                       "write plain numbers, or start the line with #");
    }
    for (const char lacking : {'z', 'y', 'x'}) {
      const std::string completed = fmt::format("{}{}{}", line.text, first.separator(), lacking);
      title.split(completed, first.separator());
      if (const auto titled = titled_coordinates(title)) return *titled;
    }
  }
  if (first.size() > 3) {
    rows.in().fail(fmt::format("the line has {} values, and no header says which are x, y and z",
                               first.size()),
                   "start the file with the columns' titles, as in t,x,y,z");
  }
  return {0, 1, 2};
}

}  // namespace

bool is_polyline_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

Surface read_polyline(const std::filesystem::path& path) {
  TableRows rows(path, 2);
  do {
    if (!rows.next()) throw InputError(path, "the file has no points", kPolylineCure);
  } while (rows.count_numbers() < 2);
  const int width = rows.row().size();
  const ColumnTriple columns = polyline_columns(rows);
  rows.split_at(rows.row().separator());

  Surface line;
  do {
    if (rows.row().size() != width) {
      rows.in().fail(
          fmt::format("the line has {} values, and the first has {}", rows.row().size(), width),
          kPolylineCure);
    }
    Vec3 point = Vec3::Zero();
    for (int k = 0; k < 3; ++k) {
      if (columns[k] < width)
        point[k] = rows.number(columns[k], std::string_view("xyz").substr(k, 1));
    }
    const auto count = static_cast<Index>(line.vertices.size());
    if (count > 0 && point == line.vertices.back()) {
      rows.in().fail(
          fmt::format("the segment that ends here, at {}, has zero length", describe(point)),
          "remove the repeated point");
    }
    if (count > 0) line.segments.push_back({count - 1, count});
    line.vertices.push_back(point);
  } while (rows.next());
  if (line.segments.empty()) throw InputError(path, "the file has only one point", kPolylineCure);
  return line;
}

}  // namespace pliant
