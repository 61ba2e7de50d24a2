#include "io/result/result_writer.hpp"

#include "base/version.hpp"
#include "io/files.hpp"

namespace pliant {
namespace {

using Number = Hdf5File::Number;

std::span<const double> flattened(const std::vector<Vec3>& points) {
  return {reinterpret_cast<const double*>(points.data()), 3 * points.size()};
}

}  // namespace

ResultWriter::ResultWriter(const Comm& comm, const std::filesystem::path& file,
                           std::optional<std::filesystem::path> view, std::vector<Part> parts,
                           bool is_single_precision)
    : comm_(comm),
      view_path_(std::move(view)),
      parts_(std::move(parts)),
      file_(Hdf5File::create(comm, file)),
      view_{.real = is_single_precision ? Number::float32 : Number::float64} {
  const auto set = [&](const std::string& group, const char* name, std::int64_t value) {
    file_.set_integers(group, name, {&value, 1});
  };
  file_.set_integers("/VTKHDF", "Version", std::array<std::int64_t, 2>{2, 0});
  file_.set_text("/VTKHDF", "Type", "UnstructuredGrid");
  set("/VTKHDF/Steps", "NSteps", 0);
  set("/Pliant", "format", kResultFormat);
  set("/Pliant", "parts", std::ssize(parts_));
  set("/Pliant", "closed", 0);
  file_.set_text("/Pliant", "version", kVersion);
  place_parts();
  for (size_t p = 0; p < parts_.size(); ++p) {
    const auto& [header, slice] = parts_[p];
    file_.set_text(part_group(p), "name", header.name);
    file_.set_text(part_group(p), "kind", header.kind);
    set(part_group(p), "dimension", header.dimension);
    set(part_group(p), "cell_type", header.cell.vtk);
    set(part_group(p), "points", header.points);
    set(part_group(p), "cells", header.cells);
    append_rows(part_group(p) + "/rest", 3, flattened(slice->points));
  }
  write_cells();
  file_.add_table("/VTKHDF/Points", view_.real, 3, view_.points);
}

ResultWriter::ResultWriter(const Comm& comm, const std::filesystem::path& file,
                           std::filesystem::path view, std::vector<Part> parts,
                           bool is_single_precision, const ResultMark& mark)
    : comm_(comm),
      view_path_(std::move(view)),
      parts_(std::move(parts)),
      file_(open_at_mark(comm, file, mark)),
      view_{.cell_entries = mark.rows.at(XdmfView::kCellTable),
            .real = is_single_precision ? Number::float32 : Number::float64,
            .fields = mark.fields,
            .times = file_.read("/VTKHDF/Steps/Values")} {
  place_parts();
  // This opens every table, so that the next mark has them all.
  for (const auto& [table, rows] : mark.rows) file_.resize(table, rows);
  write_view();
}

void ResultWriter::place_parts() {
  for (size_t p = 0; p < parts_.size(); ++p) {
    auto& [header, slice] = parts_[p];
    header.first_point = std::exchange(view_.points, view_.points + slice->total_points);
    header.first_cell = std::exchange(view_.cells, view_.cells + slice->total_cells);
    header.points = slice->total_points;
    header.cells = slice->total_cells;
    const auto rows_before = [&](FieldOn on) { return comm_.count_before(row_count(p, on)); };
    rows_before_.push_back({rows_before(FieldOn::points), rows_before(FieldOn::cells)});
  }
}

void ResultWriter::set_text(const std::string& name, const std::string& text) {
  file_.set_text("/Pliant", name, text);
}

std::int64_t ResultWriter::first_row(size_t part, FieldOn on) const {
  const PartHeader& header = parts_[part].header;
  return on == FieldOn::points ? header.first_point + rows_before_[part][0]
                               : header.first_cell + rows_before_[part][1];
}

std::int64_t ResultWriter::row_count(size_t part, FieldOn on) const {
  const auto& [header, slice] = parts_[part];
  return on == FieldOn::points ? std::ssize(slice->points)
                               : std::ssize(slice->connectivity) / header.cell.nodes;
}

void ResultWriter::append_rows(const std::string& table, int width, std::span<const double> rows,
                               Number number) {
  file_.append(table, number, width, rows);
}

void ResultWriter::append_integer(const std::string& table, std::int64_t value) {
  const auto number = static_cast<double>(value);
  append_rows("/VTKHDF/" + table, 1, std::span(&number, comm_.is_root() ? 1 : 0), Number::int64);
}

void ResultWriter::write_cells() {
  std::int64_t ids = 0;
  append_integer("Offsets", 0);
  for (size_t p = 0; p < parts_.size(); ++p) {
    const auto& [header, slice] = parts_[p];
    const std::int64_t count = row_count(p, FieldOn::cells);
    const std::int64_t first = first_row(p, FieldOn::cells) - header.first_cell;
    std::vector<double> rows(count, header.cell.vtk);
    append_rows("/VTKHDF/Types", 1, rows, Number::uint8);
    for (std::int64_t c = 0; c < count; ++c) rows[c] = ids + (first + c + 1) * header.cell.nodes;
    append_rows("/VTKHDF/Offsets", 1, rows, Number::int64);
    rows.clear();
    for (const Index node : slice->connectivity) rows.push_back(header.first_point + node);
    append_rows("/VTKHDF/Connectivity", 1, rows, Number::int64);
    rows.clear();
    for (size_t k = 0; k < slice->connectivity.size(); ++k) {
      if (k % header.cell.nodes == 0) {
        rows.push_back(header.cell.xdmf);
        if (header.cell.dimension < 2)
          rows.push_back(header.cell.nodes);  // these state their length
      }
      rows.push_back(header.first_point + slice->connectivity[k]);
    }
    append_rows(XdmfView::kCellTable, 1, rows, Number::int32);
    ids += header.cells * header.cell.nodes;
  }
  view_.cell_entries = file_.rows(XdmfView::kCellTable);
  append_integer("NumberOfPoints", view_.points);
  append_integer("NumberOfCells", view_.cells);
  append_integer("NumberOfConnectivityIds", ids);
}

void ResultWriter::add_fields(const std::vector<PartField>& fields) {
  for (const auto& [part, on, field, is_constant] : fields) {
    const Number number = field.name == "color"                           ? Number::uint8
                          : field.name == "body" || field.name == "fixed" ? Number::int32
                                                                          : view_.real;
    const StoredField stored{field.name, on, field.components, number, is_constant};
    if (file_.contains(stored.table())) continue;
    file_.add_table(stored.table(), number, field.components,
                    on == FieldOn::points ? view_.points : view_.cells);
    view_.fields.push_back(stored);
  }
}

void ResultWriter::write_field(const StoredField& stored, const std::vector<PartField>& fields) {
  const std::int64_t rows = stored.on == FieldOn::points ? view_.points : view_.cells;
  const std::int64_t offset = stored.is_constant ? 0 : rows * std::ssize(view_.times);
  append_integer("Steps/" + data_group(stored.on) + "Offsets/" + stored.name, offset);
  if (stored.is_constant && !view_.times.empty()) return;
  file_.resize(stored.table(), offset + rows);
  for (size_t p = 0; p < parts_.size(); ++p) {
    const auto given = std::ranges::find_if(fields, [&](const PartField& f) {
      return f.part == p && f.on == stored.on && f.field.name == stored.name;
    });
    const std::vector<double> zeros(
        given == fields.end() ? row_count(p, stored.on) * stored.components : 0);
    file_.write(stored.table(), offset + first_row(p, stored.on),
                given == fields.end() ? zeros : given->field.values);
  }
}

void ResultWriter::write_frame(double time, const std::vector<std::vector<double>>& displacements,
                               const std::vector<PartField>& fields) {
  if (view_.times.empty()) add_fields(fields);
  const std::int64_t offset = view_.points * std::ssize(view_.times);
  file_.resize("/VTKHDF/Points", offset + view_.points);
  for (size_t p = 0; p < parts_.size(); ++p) {
    std::vector<double> positions = displacements[p];
    std::ranges::transform(positions, flattened(parts_[p].slice->points), positions.begin(),
                           std::plus());
    file_.write("/VTKHDF/Points", offset + first_row(p, FieldOn::points), positions);
  }
  for (const StoredField& stored : view_.fields) write_field(stored, fields);

  append_integer("Steps/PointOffsets", offset);
  append_integer("Steps/NumberOfParts", 1);
  for (const char* table :
       {"Steps/PartOffsets", "Steps/CellOffsets", "Steps/ConnectivityIdOffsets"}) {
    append_integer(table, 0);
  }
  // The frame is only counted once all of it is in the file. Its time waits as long, for VTK
  // crashes on more times than steps.
  comm_.barrier();
  file_.flush();
  append_rows("/VTKHDF/Steps/Values", 1, std::span(&time, comm_.is_root() ? 1 : 0));
  file_.set_integers("/VTKHDF/Steps", "NSteps",
                     std::array{std::int64_t{std::ssize(view_.times) + 1}});
  file_.flush();
  view_.times.push_back(time);
  // The view is rewritten whole. In a long run it lags by up to 1%, or that would take ever longer.
  if (view_.times.size() - frames_in_view_ > frames_in_view_ / 100) write_view();
}

void ResultWriter::write_view() {
  frames_in_view_ = view_.times.size();
  if (view_path_) comm_.on_root([&] { write_file(*view_path_, view_.text()); });
}

ResultMark ResultWriter::secure() {
  file_.secure();
  return {.frames = std::ssize(view_.times),
          .rows = file_.rows_of_open_tables(),
          .fields = view_.fields};
}

void ResultWriter::finish() {
  file_.secure();
  file_.set_integers("/Pliant", "closed", std::array<std::int64_t, 1>{1});
  file_.flush();
  if (frames_in_view_ < view_.times.size()) write_view();
}

}  // namespace pliant
