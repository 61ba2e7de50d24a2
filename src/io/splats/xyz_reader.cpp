#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "io/splats/splat_formats.hpp"
#include "io/splats/xyz_columns.hpp"

namespace pliant {
namespace {

std::string_view without_xyz_comment(std::string_view line) {
  return line.substr(0, std::min(line.find('#'), line.find("//")));
}

// Moves to the next line that is neither empty nor a comment.
bool read_xyz_row(Scanner& in, TextRow& row) {
  while (in.has_word()) {
    row.split(without_xyz_comment(in.rest_of_line()));
    if (row.size() > 0) return true;
  }
  return false;
}

// A title may mention numbers, but not two among its first three words. A misspelt number counts
// too, so that a faulty first point is refused and not passed over.
bool is_xyz_point(const TextRow& row) {
  int numbers = 0;
  for (int k = 0; k < std::min(row.size(), 3); ++k) {
    const std::string_view field = row.field(k);
    numbers += row.number(k) || (field.find_first_not_of("0123456789+-.,eE") == field.npos &&
                                 field.find_first_of("0123456789") != field.npos);
  }
  return numbers >= 2;
}

struct XyzHeading {
  std::string_view title;  // the last line of words before the points
  std::optional<std::int64_t> count;
  size_t count_offset = 0;
};

// Stops before the first point, which is left in `row`.
XyzHeading read_xyz_heading(Scanner& in, TextRow& row) {
  XyzHeading heading;
  while (in.has_word()) {
    const std::string_view line = in.unread().substr(0, in.unread().find_first_of("\r\n"));
    row.split(without_xyz_comment(line));
    if (is_xyz_point(row)) return heading;
    in.rest_of_line();
    if (row.size() == 1 && row.number(0)) {
      heading.count = in.integer(row.field(0));
      heading.count_offset = in.last_offset();
    } else if (row.size() > 0 || (heading.title.empty() && line.starts_with("//"))) {
      heading.title = line;
    }
  }
  throw InputError(in.path(), "the file has no points", "write x, y and z of a point on each line");
}

Vec3 xyz_triple(const Scanner& in, const TextRow& row, const ColumnTriple& columns) {
  Vec3 values;
  for (int k = 0; k < 3; ++k) {
    const std::optional<double> value = row.number(columns[k]);
    if (!value) {
      in.fail(fmt::format("{} in column {} is not a number", excerpt(row.field(columns[k])),
                          columns[k] + 1),
              "write decimals with a point, and part all values in the same way");
    }
    values[k] = *value;
  }
  return values;
}

struct XyzLayout {
  Index count = 0;
  ColumnTriple centre;
  std::optional<ColumnTriple> color;
  double white = 1;
  std::vector<std::string> notices;
};

// Goes through every line, so that all parts agree on the columns and on the faults.
XyzLayout survey_xyz(const std::filesystem::path& path) {
  Scanner in(path);
  TextRow row, title;
  const XyzHeading heading = read_xyz_heading(in, row);
  const std::string first_place = in.place_of(in.offset());
  const int columns = row.size();
  if (columns < 3) {
    throw InputError(first_place, "the line has too few values", "a point needs x, y and z");
  }
  title.split(heading.title, row.separator());
  if (title.size() == columns && !heading.title.starts_with("//") && is_xyz_point(title))
    xyz_triple(in, title, {0, 1, 2});  // refuses a first point with a word in it
  const auto titled = title.size() == columns ? titled_coordinates(title) : std::nullopt;
  XyzLayout layout{.centre = titled.value_or(ColumnTriple{0, 1, 2}),
                   .color = titled ? titled_colors(title) : std::nullopt};

  ColumnSurvey survey(columns);
  DecimalMarks marks;
  for (; read_xyz_row(in, row); ++layout.count) {
    if (row.size() != columns) {
      in.fail(
          fmt::format("the line has {} values, and the first point has {}", row.size(), columns),
          "give every point the same columns; if this is the last line, the file is cut off");
    }
    xyz_triple(in, row, layout.centre);
    if (layout.color) xyz_triple(in, row, *layout.color);
    for (const int k : layout.centre) marks.check(in, row.field(k));
    if (columns > 3) survey.add(row);
  }
  if (heading.count && *heading.count != layout.count) {
    throw InputError(
        in.place_of(heading.count_offset),
        fmt::format("the file announces {} points, and has {}", *heading.count, layout.count),
        "it may be cut off; copy it again, or remove this line");
  }

  const std::vector<ColumnTriple> colors = survey.possible_colors();
  if (!titled && !colors.empty()) layout.color = colors.front();
  if (!titled && colors.size() > 1) {
    layout.notices.push_back(fmt::format(
        "{}: several columns could be colours, and {} to {} are taken; to choose, start the file "
        "with titles such as x y z i r g b",
        first_place, colors[0][0] + 1, colors[0][2] + 1));
  }
  if (layout.color) layout.white = white_level(survey.highest(*layout.color));
  return layout;
}

}  // namespace

SplatSlice read_xyz(const std::filesystem::path& path, SlicePart part) {
  const XyzLayout layout = survey_xyz(path);
  SplatSlice slice = empty_slice(layout.count, part);
  slice.splats.is_plain = true;
  slice.notices = layout.notices;

  Scanner in(path);
  TextRow row;
  read_xyz_heading(in, row);
  for (Index k = 0; k < slice.first; ++k) read_xyz_row(in, row);
  for (Splat& point : slice.splats.items) {
    if (!read_xyz_row(in, row)) in.fail_cut_off();
    point = plain_point(xyz_triple(in, row, layout.centre));
    if (!layout.color) continue;
    point.color = (xyz_triple(in, row, *layout.color) / layout.white).cast<float>();
  }
  return slice;
}

}  // namespace pliant
