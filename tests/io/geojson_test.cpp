#include "io/geojson.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace pliant {
namespace {

const std::string kOctantRing = "[[0,0],[90,0],[90,90],[0,90],[0,0]]";
const std::string kOctantPolygon = R"({"type":"Polygon","coordinates":[)" + kOctantRing + "]}";

GeoJson geojson_from(const std::string& text) {
  return read_geojson(test::Scratch().write("land.geojson", text));
}

std::string as_feature(const std::string& geometry, const std::string& properties = "null") {
  return R"({"type":"Feature","properties":)" + properties + R"(,"geometry":)" + geometry + "}";
}

std::string as_collection(const std::string& features) {
  return R"({"type":"FeatureCollection","features":[)" + features + "]}";
}

TEST(GeoJson, FindsAnOctantInEveryWrapping) {
  const std::string point = R"({"type":"Point","coordinates":[1,2]})";
  const std::vector<std::string> files{
      kOctantPolygon,
      "\xEF\xBB\xBF" + kOctantPolygon + "\r\n",
      as_feature(kOctantPolygon),
      as_collection(as_feature("null") + "," + as_feature(point) + "," +
                    as_feature(kOctantPolygon)),
      R"({"type":"MultiPolygon","coordinates":[[],[[]],[)" + kOctantRing + "]]}",
      R"({"type":"GeometryCollection","geometries":[)" + point + "," + kOctantPolygon + "]}",
      R"({"coordinates":[[[0,90.0000001,5],[90,90,5],[90,0,5],[0,0,5]]],"type":"Polygon"})"};
  for (const std::string& text : files) {
    double area = 0;
    for (const Feature& feature : geojson_from(text).features) {
      for (const Course& ring : feature.outline.rings) area += globe_area(ring);
    }
    EXPECT_NEAR(area, std::numbers::pi / 2, 1e-14) << text;
  }
}

TEST(GeoJson, KeepsLinesAndPropertiesAsText) {
  const Feature feature =
      geojson_from(as_feature(R"({"type":"MultiLineString","coordinates":[[[179,0],[-179,1]]]})",
                              R"({"a":"Côte","b":7,"c":7.0,"d":true,"e":null,"f":[1]})"))
          .features[0];
  using testing::Pair;
  EXPECT_THAT(feature.properties, testing::ElementsAre(Pair("a", "Côte"), Pair("b", "7"),
                                                       Pair("c", "7"), Pair("d", "true")));
  EXPECT_EQ(feature.outline.lines, (std::vector<Course>{{{179, 0}, {181, 1}}}));
  EXPECT_TRUE(feature.outline.rings.empty());
}

TEST(GeoJson, SaysWhichWayItTookAnEdgeThatCouldGoEither) {
  EXPECT_THAT(
      geojson_from(R"({"type":"LineString","coordinates":[[-100,0],[100,0]]})").warnings,
      testing::ElementsAre(testing::HasSubstr("from longitude -100 to 100 is taken the long way")));
  EXPECT_THAT(geojson_from(R"({"type":"LineString","coordinates":[[179,0],[-179,0]]})").warnings,
              testing::IsEmpty());
}

TEST(GeoJson, RefusesTheRestAndSaysWhy) {
  const auto line = [](const std::string& positions) {
    return R"({"type":"LineString","coordinates":[)" + positions + "]}";
  };
  std::string nested = kOctantPolygon;
  for (int k = 0; k < 20; ++k)
    nested.insert(0, R"({"type":"GeometryCollection","geometries":[)").append("]}");
  const std::vector<std::pair<std::string, std::string>> refusals{
      {R"({"type":"Topology","objects":{},"arcs":[]})", "TopoJSON"},
      {line("[261845.7,6250564.3],[0,0]"), "projected"},
      {line("[35.7,139.7],[0,0]"), "longitude first"},
      {line(R"(["1","2"],[0,0])"), "without quotes"},
      {line("[1e999,2],[0,0]"), "not JSON"},
      {as_collection(as_feature("null") + "," + as_feature(line("[1],[0,0]"))),
       "feature 2: a position"},
      {R"({"type":"MultiPolygon","coordinates":[)" + kOctantRing + "]}", "nesting"},
      {R"({"type":"Circle"})", "'Circle' is no type"},
      {R"({"features":[{"attributes":{}}]})", "not GeoJSON"},
      {"[1, 2]", "not GeoJSON"},
      {as_collection(""), "no polygon and no line"},
      {"{\n" + kOctantPolygon, "line 2"},
      {"", "not JSON"},
      {"\xFF\xFE{", "UTF-16"},
      {nested, "too deeply"}};
  for (const auto& entry : refusals)
    EXPECT_THAT(test::refusal([&] { geojson_from(entry.first); }),
                testing::HasSubstr(entry.second));
}

}  // namespace
}  // namespace pliant
