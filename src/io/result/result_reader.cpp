#include "io/result/result_reader.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "io/files.hpp"

namespace pliant {
namespace {

std::filesystem::path result_file(const std::filesystem::path& given) {
  std::error_code ignored;
  std::filesystem::path path = is_directory(given, ignored) ? given / kResultFile : given;
  if (!exists(path, ignored)) {
    throw InputError(given, "there is no result here", "name the folder that `pliant run` wrote");
  }
  if (const std::string extension = extension_of(path);
      extension == ".obj" || extension == ".toml") {
    throw InputError(given, "this is no result",
                     "name the folder that `pliant run` wrote; `pliant distortion` draws a map");
  }
  return path;
}

// A kill may have come between the count of the last frame and its time.
std::vector<double> times_of_whole_frames(const Hdf5File& file) {
  constexpr const char* kTimes = "/VTKHDF/Steps/Values";
  const std::int64_t counted = file.integer("/VTKHDF/Steps", "NSteps");
  if (counted < 1) return {};
  const std::int64_t frames = std::min(counted, file.rows(kTimes));
  if (frames < 2) return file.read(kTimes, 0, frames);
  std::vector<double> times = file.read(kTimes, 0, frames - 1);
  try {
    const double last = file.read(kTimes, frames - 1, 1)[0];
    if (last > times.back()) times.push_back(last);
  } catch (const InputError&) {
    return times;
  }
  return times;
}

std::vector<Vec3> as_points(const std::vector<double>& values) {
  std::vector<Vec3> points;
  for (size_t k = 0; k + 2 < values.size(); k += 3) points.emplace_back(&values[k]);
  return points;
}

}  // namespace

bool is_result(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_directory(path, ignored) || extension_of(path) == ".vtkhdf";
}

ResultReader::ResultReader(const std::filesystem::path& folder_or_file)
    : path_(result_file(folder_or_file)),
      file_(Hdf5File::open(path_)),
      format_(file_.integer("/Pliant", "format")) {
  if (format_ < 1 || format_ > kResultFormat) {
    throw InputError(path_, fmt::format("its format, {}, is newer than this version's", format_),
                     "use a newer Pliant");
  }
  times_ = times_of_whole_frames(file_);
  if (times_.empty()) throw InputError(path_, "it has no finished frame", "run the case again");
  for (std::int64_t p = 0; p < file_.integer("/Pliant", "parts"); ++p) {
    const std::string group = part_group(p);
    const auto* cell =
        std::ranges::find(kCellKinds, file_.integer(group, "cell_type"), &CellKind::vtk);
    if (cell == std::end(kCellKinds)) file_.fail(group);
    const PartHeader before = parts_.empty() ? PartHeader{} : parts_.back();
    parts_.push_back({file_.text(group, "name"), file_.text(group, "kind"),
                      static_cast<int>(file_.integer(group, "dimension")), *cell,
                      file_.integer(group, "points"), file_.integer(group, "cells"),
                      before.first_point + before.points, before.first_cell + before.cells});
  }
}

size_t ResultReader::body_count() const {
  return parts_.size() - std::ranges::count(parts_, "obstacle", &PartHeader::kind);
}

std::vector<std::string> ResultReader::field_names(FieldOn on) const {
  return file_.children("/VTKHDF/" + data_group(on));
}

std::vector<Vec3> ResultReader::rest(size_t part) const {
  return as_points(file_.read(part_group(part) + "/rest", 0, parts_[part].points));
}

std::vector<Index> ResultReader::connectivity(size_t part) const {
  const PartHeader& header = parts_[part];
  const auto first =
      static_cast<std::int64_t>(file_.read("/VTKHDF/Offsets", header.first_cell, 1)[0]);
  std::vector<Index> nodes;
  for (const double id :
       file_.read("/VTKHDF/Connectivity", first, header.cells * header.cell.nodes)) {
    if (id < header.first_point || id >= header.first_point + header.points)
      file_.fail("its cells");
    nodes.push_back(static_cast<Index>(id - header.first_point));
  }
  return nodes;
}

Mesh ResultReader::mesh(size_t part) const {
  const CellKind& cell = parts_[part].cell;
  if (cell.dimension == 0) return {.nodes = rest(part)};
  return {cell.dimension, cell.order, rest(part), connectivity(part)};
}

std::vector<Vec3> ResultReader::positions(size_t part, size_t frame) const {
  // Far from the origin, positions in single precision have lost the motion's digits.
  if (file_.contains("/VTKHDF/PointData/displacement")) {
    std::vector<Vec3> moved = displacements(part, frame);
    std::ranges::transform(moved, rest(part), moved.begin(), std::plus<Vec3>());
    return moved;
  }
  const auto offset =
      static_cast<std::int64_t>(file_.read("/VTKHDF/Steps/PointOffsets", frame, 1)[0]);
  return as_points(
      file_.read("/VTKHDF/Points", offset + parts_[part].first_point, parts_[part].points));
}

std::vector<Vec3> ResultReader::displacements(size_t part, size_t frame) const {
  if (file_.contains("/VTKHDF/PointData/displacement")) {
    return as_points(field(part, FieldOn::points, "displacement", frame).values);
  }
  std::vector<Vec3> moved = positions(part, frame);
  std::ranges::transform(moved, rest(part), moved.begin(), std::minus<Vec3>());
  return moved;
}

Field ResultReader::field(size_t part, FieldOn on, const std::string& name, size_t frame) const {
  const PartHeader& header = parts_[part];
  const std::string table = "/VTKHDF/" + data_group(on) + "/" + name;
  const auto offset = static_cast<std::int64_t>(
      file_.read("/VTKHDF/Steps/" + data_group(on) + "Offsets/" + name, frame, 1)[0]);
  return {name, file_.width(table),
          on == FieldOn::points ? file_.read(table, offset + header.first_point, header.points)
                                : file_.read(table, offset + header.first_cell, header.cells)};
}

Grid ResultReader::grid(std::span<const size_t> parts, size_t frame) const {
  Grid grid{.offsets = {0}};
  for (const size_t part : parts) {
    const PartHeader& header = parts_[part];
    for (const Index node : connectivity(part))
      grid.connectivity.push_back(std::ssize(grid.points) + node);
    std::ranges::copy(positions(part, frame), std::back_inserter(grid.points));
    for (std::int64_t c = 0; c < header.cells; ++c) {
      grid.cell_types.push_back(header.cell.vtk);
      grid.offsets.push_back(grid.offsets.back() + header.cell.nodes);
    }
  }
  for (const FieldOn on : {FieldOn::points, FieldOn::cells}) {
    for (const std::string& name : field_names(on)) {
      Field& joined =
          (on == FieldOn::points ? grid.point_data : grid.cell_data).emplace_back(Field{name});
      for (const size_t part : parts) {
        const Field slice = field(part, on, name, frame);
        joined.components = slice.components;
        std::ranges::copy(slice.values, std::back_inserter(joined.values));
      }
    }
  }
  return grid;
}

std::optional<Matrix> ResultReader::table(size_t part, const std::string& name) const {
  const std::string path = part_group(part) + "/" + name;
  if (!file_.contains(path)) return std::nullopt;
  return Eigen::Map<const Matrix>(file_.read(path).data(), file_.width(path), file_.rows(path));
}

}  // namespace pliant
