#include "io/geojson.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/scanner.hpp"

namespace pliant {
namespace {

using JsonValue = nlohmann::json;

constexpr size_t kLargestGeoJson = 200'000'000;  // bytes, which take ten times as many in memory
constexpr int kDeepestCollection = 16;
constexpr const char* kConvert = "convert it, as with `ogr2ogr -t_srs EPSG:4326 out.geojson FILE`";

// Each level would take a hundred bytes of memory, for one of text.
void require_shallow_json(std::string_view text, const std::filesystem::path& path) {
  constexpr int kDeepestJson = 100;
  int depth = 0;
  bool is_quoted = false;
  for (size_t k = 0; k < text.size() && depth <= kDeepestJson; ++k) {
    const char c = text[k];
    if (c == '\\') ++k;
    is_quoted ^= c == '"';
    if (!is_quoted) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  if (depth <= kDeepestJson) return;
  throw InputError(path, fmt::format("its lists nest over {} levels deep", kDeepestJson),
                   "check that its brackets are closed");
}

JsonValue parse_geojson(const std::filesystem::path& path) {
  if (size_of(path) > kLargestGeoJson)
    throw InputError(path, "it is larger than 200 MB", "simplify it, or take a coarser edition");
  const std::string text = read_file(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw InputError(path, "it is UTF-16 text", "save it as UTF-8");
  require_shallow_json(text, path);
  try {
    return JsonValue::parse(text, nullptr, true, true);
  } catch (const JsonValue::exception& error) {
    const std::string_view reason = error.what();
    throw InputError(path, "it is not JSON: " + printable(reason.substr(reason.find(' ') + 1), 200),
                     fmt::format("GeoJSON is one JSON object in UTF-8, so mend it; if this is a "
                                 "shapefile, KML or a sequence of features, {}",
                                 kConvert));
  }
}

// Null if there is none.
const JsonValue& member_of(const JsonValue& object, const char* name) {
  static const JsonValue none;
  return object.contains(name) ? object[name] : none;
}

class GeoJsonReader {
 public:
  explicit GeoJsonReader(const std::filesystem::path& path) : file_(path), place_(file_) {}

  GeoJson read(const JsonValue& root) && {
    const std::string type = type_of(root);
    if (type == "Topology") {
      fail("it is TopoJSON, not GeoJSON",
           "convert it, as with `topo2geo`, mapshaper or `ogr2ogr out.geojson FILE`");
    }
    if (type == "FeatureCollection") {
      for (const JsonValue& feature : list_of(member_of(root, "features"), "features")) {
        place_ = fmt::format("{}, feature {}", file_, result_.features.size() + 1);
        read_feature(feature);
      }
    } else {
      read_feature(root);
    }
    const auto is_bare = [](const Feature& feature) {
      return feature.outline.rings.empty() && feature.outline.lines.empty();
    };
    if (std::ranges::all_of(result_.features, is_bare))
      throw InputError(file_, "it has no polygon and no line", "give a file of land or coasts");
    return std::move(result_);
  }

 private:
  [[noreturn]] void fail(const std::string& fault, const std::string& cure) const {
    throw InputError(place_, fault, cure);
  }

  std::string type_of(const JsonValue& object) const {
    const JsonValue& type = member_of(object, "type");
    if (!type.is_string()) fail("this is JSON but not GeoJSON: it has no \"type\"", kConvert);
    return type;
  }

  const JsonValue& list_of(const JsonValue& value, const char* items) const {
    if (value.is_array()) return value;  // NOLINT(bugprone-return-const-ref-from-parameter)
    fail(fmt::format("a list of {} was expected, not {}", items, value.type_name()),
         "check that the nesting of its lists suits its \"type\"");
  }

  void read_feature(const JsonValue& object) {
    Feature& feature = result_.features.emplace_back();
    read_geometry(type_of(object) == "Feature" ? member_of(object, "geometry") : object, 0);
    const JsonValue& properties = member_of(object, "properties");
    if (!properties.is_object()) return;
    for (const auto& [name, value] : properties.items()) {
      if (value.is_null() || value.is_structured()) continue;
      feature.properties.emplace_back(name, value.is_string() ? value.get<std::string>()
                                            : value.is_number_float()
                                                ? fmt::format("{}", value.get<double>())
                                                : value.dump());
    }
  }

  void read_geometry(const JsonValue& geometry, int depth) {
    if (geometry.is_null()) return;
    const std::string type = type_of(geometry);
    const JsonValue& coordinates = member_of(geometry, "coordinates");
    EarthOutline& outline = result_.features.back().outline;
    if (type == "GeometryCollection") {
      if (depth == kDeepestCollection) fail("its collections nest too deeply", "flatten them");
      for (const JsonValue& part : list_of(member_of(geometry, "geometries"), "geometries"))
        read_geometry(part, depth + 1);
    } else if (type == "Polygon") {
      outline.add_polygon(read_courses(coordinates));
    } else if (type == "MultiPolygon") {
      for (const JsonValue& polygon : list_of(coordinates, "polygons"))
        outline.add_polygon(read_courses(polygon));
    } else if (type == "LineString") {
      outline.add_line(read_course(coordinates));
    } else if (type == "MultiLineString") {
      for (Course& line : read_courses(coordinates)) outline.add_line(std::move(line));
    } else if (type != "Point" && type != "MultiPoint") {
      fail(excerpt(type) + " is no type of geometry",
           "GeoJSON has Polygon, LineString and Point, each also with Multi, and "
           "GeometryCollection");
    }
  }

  std::vector<Course> read_courses(const JsonValue& list) {
    std::vector<Course> courses;
    for (const JsonValue& course : list_of(list, "rings or lines"))
      courses.push_back(read_course(course));
    return courses;
  }

  Course read_course(const JsonValue& list) {
    Course course;
    for (const JsonValue& position : list_of(list, "positions")) {
      const LonLat place = read_place(position);
      if (!course.empty() && std::abs(place.y()) < 90) note_step(course.back().x(), place.x());
      course.push_back(place);
    }
    return course;
  }

  LonLat read_place(const JsonValue& position) const {
    if (!position.is_array() || position.size() < 2 || !position[0].is_number() ||
        !position[1].is_number()) {
      fail("a position is not [longitude, latitude]",
           "give numbers without quotes, and check that the nesting of the lists suits the "
           "\"type\"");
    }
    const double longitude = position[0], latitude = position[1];
    if (std::abs(longitude) > 540 || std::abs(latitude) > 90.001) {
      fail(fmt::format("[{}, {}] is no longitude and latitude", longitude, latitude),
           std::abs(longitude) <= 90 && std::abs(latitude) <= 180
               ? "GeoJSON has the longitude first; swap the two"
               : fmt::format("the coordinates seem to be projected; {}", kConvert));
    }
    return {longitude, std::abs(latitude) > 90 - 1e-9 ? std::copysign(90.0, latitude) : latitude};
  }

  // Either way round may be meant by a step that is far from both 0° and 360°.
  void note_step(double from, double to) {
    const double step = std::abs(to - from);
    if (step <= 180 || step >= 330 || !result_.warnings.empty()) return;
    result_.warnings.push_back(
        fmt::format("{}: the edge from longitude {} to {} is taken the {} way round; if the other "
                    "is meant, put a position between them",
                    place_, from, to, step < kLeastJump ? "long" : "short"));
  }

  std::string file_, place_;
  GeoJson result_;
};

}  // namespace

GeoJson read_geojson(const std::filesystem::path& path) {
  return GeoJsonReader(path).read(parse_geojson(path));
}

}  // namespace pliant
