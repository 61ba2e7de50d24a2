#include <map>

#include "base/error.hpp"
#include "io/mesh/vtk_formats.hpp"
#include "io/mesh/vtu_arrays.hpp"

// VTK's own reader of this format believes a damaged file's sizes.
namespace pliant {
namespace {

struct VtuPiece {
  using Arrays = std::map<std::string, XmlTag>;  // by their names

  XmlTag tag;
  std::map<std::string_view, Arrays> sections;
};

std::vector<VtuPiece> vtu_pieces(const std::vector<XmlTag>& tags) {
  std::vector<VtuPiece> pieces;
  std::string_view section;
  for (const XmlTag& tag : tags) {
    const std::string_view name = tag.name();
    if (name == "Piece") pieces.push_back({tag});
    if (name == "Points" || name == "Cells" || name.ends_with("Data")) section = name;
    if ((name == "DataArray" || name == "Array") && !pieces.empty())
      pieces.back().sections[section].emplace(xml_unescaped(tag["Name"]), tag);
  }
  return pieces;
}

class VtuGrid {
 public:
  explicit VtuGrid(VtuArrays arrays) : arrays_(arrays) {}

  void add(VtuPiece& piece) {
    const double points = arrays_.count_in(piece.tag, "NumberOfPoints");
    const double cells = arrays_.count_in(piece.tag, "NumberOfCells");
    if (cells > 0) add_cells(piece, cells, points);
    if (points > 0) add_points(piece, points);
    add_labels(piece.sections["PointData"], points, point_data_);
    add_labels(piece.sections["CellData"], cells, cell_data_);
  }

  Grid finish() {
    grid_.point_data = whole_fields(point_data_, grid_.points.size());
    grid_.cell_data = whole_fields(cell_data_, grid_.cell_types.size());
    return std::move(grid_);
  }

 private:
  using Labels = std::map<std::string, std::vector<double>>;

  static std::vector<Field> whole_fields(Labels& labels, size_t size) {
    std::vector<Field> fields;
    for (auto& [name, values] : labels) {
      if (values.size() == size) fields.push_back({name, 1, std::move(values)});
    }
    return fields;
  }

  void add_points(VtuPiece& piece, double count) {
    arrays_.require(!piece.sections["Points"].empty(), piece.tag);
    const XmlTag& array = piece.sections["Points"].begin()->second;
    arrays_.require(array["NumberOfComponents"] == "3", array);
    const std::vector<double> values = arrays_.read(array, 3 * count);
    for (size_t k = 0; k < values.size(); k += 3) grid_.points.emplace_back(&values[k]);
  }

  void add_cells(VtuPiece& piece, double count, double points) {
    const auto read = [&](const char* name, double size) {
      const auto array = piece.sections["Cells"].find(name);
      arrays_.require(array != piece.sections["Cells"].end(), piece.tag);
      std::vector<double> values = arrays_.read(array->second, size);
      const auto is_index = [](double value) { return value >= 0 && value < 0x1p40; };
      arrays_.require(std::ranges::all_of(values, is_index), array->second);
      return values;
    };
    const std::int64_t first_entry = grid_.offsets.back(), first_point = std::ssize(grid_.points);
    const std::vector<double> ends = read("offsets", count);
    for (const double end : ends) grid_.offsets.push_back(first_entry + std::llround(end));
    for (const double type : read("types", count))
      grid_.cell_types.push_back(static_cast<std::uint8_t>(std::min(type, 255.0)));
    for (const double point : read("connectivity", ends.back())) {
      arrays_.require(point < points, piece.tag);
      grid_.connectivity.push_back(first_point + static_cast<std::int64_t>(point));
    }
  }

  void add_labels(const VtuPiece::Arrays& section, double count, Labels& labels) {
    for (const auto& [name, array] : section) {
      const std::string_view components = array["NumberOfComponents"];
      if (name.empty() || !VtuArrays::holds_integers(array)) continue;
      if (components.empty() || components == "0" || components == "1")
        std::ranges::copy(arrays_.read(array, count), std::back_inserter(labels[name]));
    }
  }

  VtuArrays arrays_;
  Grid grid_{.offsets = {0}};
  Labels point_data_, cell_data_;
};

// As codes write them that allow a field to jump between cells.
bool has_loose_cells(const Grid& grid) {
  std::vector<bool> is_used(grid.points.size());
  for (const std::int64_t point : grid.connectivity) {
    if (is_used[point]) return false;
    is_used[point] = true;
  }
  return true;
}

// Cells take the first of the points in one place. The others stay, unused.
void join_equal_points(Grid& grid) {
  std::map<std::array<double, 3>, std::int64_t> first_at;
  std::vector<std::int64_t> firsts;
  for (const Vec3& point : grid.points) {
    const std::int64_t own = std::ssize(firsts);
    const std::array place{point.x(), point.y(), point.z()};
    firsts.push_back(point.allFinite() ? first_at.try_emplace(place, own).first->second : own);
  }
  for (std::int64_t& point : grid.connectivity) point = firsts[point];
}

}  // namespace

Grid read_vtu(const std::filesystem::path& path) {
  const Scanner in(path);
  const std::vector<XmlTag> tags = xml_tags(in.unread(), "AppendedData");
  const auto file = std::ranges::find(tags, "VTKFile", &XmlTag::name);
  if (file == tags.end() || (*file)["type"] != "UnstructuredGrid") {
    throw InputError(path, "this is not an unstructured grid in VTK's XML format",
                     "check its extension, or save it again as .vtu");
  }
  if (in.unread().rfind("</VTKFile") == std::string_view::npos)
    throw InputError(path, "the file ends too early", "it is cut off; copy it again");
  VtuGrid grid(VtuArrays(in, *file, tags.back()));
  std::vector<VtuPiece> pieces = vtu_pieces(tags);
  for (VtuPiece& piece : pieces) grid.add(piece);
  Grid whole = grid.finish();
  if (pieces.size() > 1 || has_loose_cells(whole)) join_equal_points(whole);
  return whole;
}

}  // namespace pliant
