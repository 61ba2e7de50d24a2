#include <algorithm>
#include <charconv>

#include "io/mesh/vtk_formats.hpp"
#include "io/scanner.hpp"

// VTK's own reader of this format overruns its buffers where a count is wrong, and in version 9.1
// does not know the integer types that meshio writes.
namespace pliant {
namespace {

NumberType legacy_vtk_type(const Scanner& in, std::string_view word) {
  using enum NumberType;
  constexpr std::pair<std::string_view, NumberType> kTypes[]{{"char", int8},
                                                             {"signed_char", int8},
                                                             {"unsigned_char", uint8},
                                                             {"short", int16},
                                                             {"unsigned_short", uint16},
                                                             {"int", int32},
                                                             {"unsigned_int", uint32},
                                                             {"long", int64},
                                                             {"unsigned_long", uint64},
                                                             {"vtkIdType", int32},
                                                             {"float", float32},
                                                             {"double", float64}};
  for (const auto& [name, type] : kTypes) {
    if (equal_ignoring_case(word, name)) return type;
  }
  if (starts_ignoring_case(word, "vtktype")) {
    if (const auto type = find_number_type(word.substr(7))) return *type;
  }
  in.fail_expecting("a type such as float", word);
}

// A blank in a name is written %20.
std::string unescaped(std::string_view name) {
  std::string plain;
  for (size_t k = 0; k < name.size(); ++k) {
    auto code = static_cast<unsigned char>(name[k]);
    if (code == '%' && k + 2 < name.size()) {
      k = std::from_chars(&name[k + 1], &name[k + 2] + 1, code, 16).ptr - name.data() - 1;
    }
    plain += static_cast<char>(code);
  }
  return plain;
}

class LegacyVtkReader {
 public:
  explicit LegacyVtkReader(const std::filesystem::path& path) : in_(path) {}

  Grid read() {
    read_heading();
    while (in_.has_word()) read_section();
    if (grid_.offsets.empty()) grid_.offsets = {0};
    return std::move(grid_);
  }

 private:
  void read_heading() {
    const auto same_letter = [](char a, char b) { return equal_ignoring_case({&a, 1}, {&b, 1}); };
    const std::string_view start = in_.unread().substr(0, 80);
    if (std::ranges::search(start, std::string_view("DataFile"), same_letter).empty()) {
      in_.fail("this is not a legacy VTK file: it does not start with '# vtk DataFile'",
               "check its extension; a file in XML should end in .vtu");
    }
    in_.rest_of_line();
    // The title may be empty, or follow blank lines.
    if (in_.rest_of_line().empty() && !comes_next("ASCII") && !comes_next("BINARY") &&
        in_.has_word()) {
      in_.rest_of_line();
    }
    if (in_.accept("BINARY")) {
      in_.start_binary(std::endian::big);
    } else {
      in_.expect("ASCII");
    }
    in_.expect("DATASET");
    if (!in_.accept("UNSTRUCTURED_GRID")) {
      in_.fail("the file holds " + excerpt(in_.word()) + ", not an UNSTRUCTURED_GRID",
               "save a surface as .ply or .stl, and a volume as .vtu");
    }
  }

  void read_section() {
    if (in_.accept("POINTS")) return read_points();
    if (in_.accept("CELLS")) return read_cells();
    if (in_.accept("CELL_TYPES")) return read_cell_types();
    if (in_.accept("POINT_DATA")) return start_data(grid_.point_data);
    if (in_.accept("CELL_DATA")) return start_data(grid_.cell_data);
    if (in_.accept("FIELD")) return read_field();
    if (in_.accept("SCALARS")) return read_scalars();
    skip_attribute();
  }

  Index read_count() { return in_.count(in_.integer()); }

  // Only looks: moving on to the next word could pass over binary data.
  bool comes_next(std::string_view keyword) const {
    return starts_ignoring_case(trimmed(in_.unread()), keyword);
  }

  // Binary data starts on the next line.
  std::vector<double> read_values(NumberType type, std::int64_t count) {
    if (in_.is_binary()) in_.rest_of_line();
    std::vector<double> values(in_.count(count));
    for (double& value : values) value = in_.number(type);
    return values;
  }

  std::vector<std::int64_t> read_indices(NumberType type, std::int64_t count) {
    if (!is_integer(type)) in_.fail_expecting("an integer type", "float");
    std::vector<std::int64_t> indices;
    for (const double value : read_values(type, count)) indices.push_back(std::min(value, 0x1p53));
    skip_metadata(1);
    return indices;
  }

  void read_points() {
    grid_.points.resize(in_.count(in_.integer(), 3));
    const auto values = read_values(legacy_vtk_type(in_, in_.word()), 3 * grid_.points.size());
    for (size_t k = 0; k < grid_.points.size(); ++k) grid_.points[k] = Vec3(&values[3 * k]);
    skip_metadata(3);
  }

  void read_cells() {
    const Index count = read_count(), size = read_count();
    if (comes_next("OFFSETS")) {
      in_.word();
      grid_.offsets = read_indices(legacy_vtk_type(in_, in_.word()), count);
      in_.expect("CONNECTIVITY");
      grid_.connectivity = read_indices(legacy_vtk_type(in_, in_.word()), size);
      return;
    }
    // Before version 5, each cell is its length and then its points.
    const auto list = read_indices(NumberType::int32, size);
    grid_.offsets = {0};
    grid_.connectivity.clear();
    for (auto cell = list.begin(); cell != list.end(); cell += 1 + *cell) {
      if (*cell < 0 || *cell >= list.end() - cell) {
        in_.fail("the cells do not add up to the size after CELLS", "export the file again");
      }
      grid_.connectivity.insert(grid_.connectivity.end(), cell + 1, cell + 1 + *cell);
      grid_.offsets.push_back(std::ssize(grid_.connectivity));
    }
  }

  void read_cell_types() {
    for (const std::int64_t type : read_indices(NumberType::int32, in_.integer())) {
      grid_.cell_types.push_back(type == std::uint8_t(type) ? type : 255);
    }
  }

  void start_data(std::vector<Field>& fields) {
    fields_ = &fields;
    tuples_ = in_.count(in_.integer());
  }

  void read_array(std::string_view name, std::string_view type_name, Index components,
                  Index tuples) {
    const std::int64_t count = std::int64_t{components} * tuples;
    if (equal_ignoring_case(type_name, "string")) {
      skip_strings(count);
    } else if (equal_ignoring_case(type_name, "bit")) {
      read_values(NumberType::uint8, in_.is_binary() ? (count + 7) / 8 : count);
    } else {
      const NumberType type = legacy_vtk_type(in_, type_name);
      auto values = read_values(type, count);
      if (fields_ && !name.empty() && components == 1 && is_integer(type)) {
        fields_->push_back({unescaped(name), 1, std::move(values)});
      }
    }
    skip_metadata(components);
  }

  void read_field() {
    in_.word();  // its name
    for (Index left = read_count(); left > 0; --left) {
      if (in_.accept("NULL_ARRAY")) continue;
      const std::string_view name = in_.word();
      const Index components = read_count(), tuples = read_count();
      read_array(name, in_.word(), components, tuples);
    }
  }

  void read_scalars() {
    const std::string_view name = in_.word(), type = in_.word();
    const Index components = in_.has_field() ? read_count() : 1;
    if (comes_next("LOOKUP_TABLE")) {
      in_.word();
      in_.word();
    }
    read_array(name, type, components, tuples_);
  }

  void skip_attribute() {
    constexpr std::pair<std::string_view, Index> kComponents[]{
        {"VECTORS", 3},    {"NORMALS", 3},      {"TENSORS", 9},   {"TENSORS6", 6},
        {"GLOBAL_IDS", 1}, {"PEDIGREE_IDS", 1}, {"EDGE_FLAGS", 1}};
    const std::string_view keyword = in_.word();
    const auto is = [&](std::string_view known) { return equal_ignoring_case(keyword, known); };
    for (const auto& [known, components] : kComponents) {
      if (!is(known)) continue;
      in_.word();
      return read_array("", in_.word(), components, tuples_);
    }
    if (!is("TEXTURE_COORDINATES") && !is("COLOR_SCALARS") && !is("LOOKUP_TABLE")) {
      in_.fail_expecting("a keyword such as CELLS", keyword);
    }
    in_.word();
    const Index count = read_count();
    const std::string_view color = in_.is_binary() ? "unsigned_char" : "float";
    if (is("LOOKUP_TABLE")) return read_array("", color, 4, count);
    read_array("", is("COLOR_SCALARS") ? color : in_.word(), count, tuples_);
  }

  // In binary, the top two bits of a string's length say how many bytes that length has.
  void skip_strings(std::int64_t count) {
    in_.rest_of_line();
    for (Index left = in_.count(count); left > 0; --left) {
      if (!in_.is_binary()) {
        in_.rest_of_line();
        continue;
      }
      const auto first = in_.binary<std::uint8_t>();
      size_t length = first & 63;
      for (int k = 1; k < 8 >> (first >> 6); ++k) length = length << 8 | in_.binary<std::uint8_t>();
      in_.take(length);
    }
  }

  void skip_metadata(Index components) {
    if (!in_.accept("METADATA")) return;
    if (in_.accept("COMPONENT_NAMES")) {
      for (Index k = 0; k <= components; ++k) in_.rest_of_line();
    }
    if (in_.accept("INFORMATION")) {
      while (!in_.rest_of_line().empty()) continue;
    }
  }

  Scanner in_;
  Grid grid_;
  std::vector<Field>* fields_ = nullptr;  // none before POINT_DATA or CELL_DATA
  Index tuples_ = 0;
};

}  // namespace

Grid read_legacy_vtk(const std::filesystem::path& path) { return LegacyVtkReader(path).read(); }

}  // namespace pliant
