#include "scene/stored/stored_original.hpp"

#include <numeric>

namespace pliant {
namespace {

constexpr int kSplatNumbers = 11;  // scales, rotation (w, x, y, z), colour, opacity; then harmonics
constexpr auto kWholeNumber = Hdf5File::Number::int32;

void store_splats(ResultWriter& writer, const std::string& table, const Splats& splats) {
  const int harmonics = splats.harmonics_per_splat();
  std::vector<double> rows;
  rows.reserve(splats.items.size() * (kSplatNumbers + harmonics));
  for (size_t i = 0; const auto& [centre, s, q, color, opacity] : splats.items) {
    rows.insert(rows.end(), {s[0], s[1], s[2], q.w(), q.x(), q.y(), q.z(), color[0], color[1],
                             color[2], opacity});
    std::copy_n(splats.harmonics.begin() + harmonics * i++, harmonics, std::back_inserter(rows));
  }
  writer.append_rows(table, kSplatNumbers + harmonics, rows, Hdf5File::Number::float32);
}

Splats stored_splats(const ResultReader& result, size_t part, const std::string& name,
                     std::span<const Vec3> centres) {
  constexpr std::int64_t kRun = 1 << 16;
  const std::string table = part_group(part) + "/" + name;
  const int width = result.file().width(table);
  Splats splats;
  while (kSplatNumbers + splats.harmonics_per_splat() < width) ++splats.degree;
  if (kSplatNumbers + splats.harmonics_per_splat() != width ||
      result.file().rows(table) != std::ssize(centres))
    result.file().fail("its splats");
  for (std::int64_t first = 0; first < std::ssize(centres); first += kRun) {
    const std::vector<double> rows =
        result.file().read(table, first, std::min(kRun, std::ssize(centres) - first));
    for (size_t k = 0; k < rows.size(); k += width) {
      const Eigen::VectorXf n = Eigen::Map<const Vector>(&rows[k], width).cast<float>();
      splats.items.push_back({centres[splats.size()], n.head<3>(),
                              Eigen::Quaternionf(n[3], n[4], n[5], n[6]), n.segment<3>(7), n[10]});
      splats.harmonics.insert(splats.harmonics.end(), n.begin() + kSplatNumbers, n.end());
    }
  }
  splats.is_plain =
      std::ranges::all_of(splats.items, [](const Splat& splat) { return splat.scale.isZero(0); });
  return splats;
}

Matrix as_row(std::span<const Index> numbers) {
  return Eigen::Map<const Eigen::RowVectorXi>(numbers.data(), std::ssize(numbers)).cast<double>();
}

void store_faces(ResultWriter& writer, const std::string& group, const Faces& faces) {
  Matrix texture(2, faces.texture.size());
  for (Index k = 0; const auto& point : faces.texture) texture.col(k++) = point;
  std::vector<Index> places;
  std::vector<Index> text;
  for (const auto& [face, line] : faces.statements) {
    places.push_back(face);
    for (const unsigned char byte : line + '\n') text.push_back(byte);
  }
  store_shared(writer, group + "/face_sizes", as_row(faces.sizes), kWholeNumber);
  store_shared(writer, group + "/face_vertices", as_row(faces.vertices), kWholeNumber);
  store_shared(writer, group + "/face_texture_points", as_row(faces.texture_points), kWholeNumber);
  store_shared(writer, group + "/texture", texture);
  store_shared(writer, group + "/statement_faces", as_row(places), kWholeNumber);
  store_shared(writer, group + "/statements", as_row(text), Hdf5File::Number::uint8);
}

Faces stored_faces(const ResultReader& result, size_t part, std::int64_t vertices) {
  const auto numbers = [&](const char* name, std::int64_t least, std::int64_t end) {
    const Matrix row = result.table(part, name).value_or(Matrix());
    std::vector<Index> list;
    for (const double number : row.reshaped())
      list.push_back(static_cast<Index>(stored_index(result, number - least, end - least) + least));
    return list;
  };
  const Matrix texture = result.table(part, "texture").value_or(Matrix(2, 0));
  Faces faces{numbers("face_sizes", 0, INT32_MAX), numbers("face_vertices", 0, vertices),
              numbers("face_texture_points", -1, texture.cols())};
  const auto corners = std::reduce(faces.sizes.begin(), faces.sizes.end(), size_t{0});
  if (texture.rows() != 2 || faces.vertices.size() != corners ||
      (!faces.texture_points.empty() && faces.texture_points.size() != corners))
    result.file().fail("its faces");
  for (const auto point : texture.colwise()) faces.texture.emplace_back(point);
  const std::vector<Index> text = numbers("statements", 0, 256);
  auto next = text.begin();
  for (const Index face : numbers("statement_faces", 0, INT32_MAX)) {
    const auto end = std::find(next, text.end(), '\n');
    if (end == text.end()) result.file().fail("its faces");
    faces.statements.emplace_back(face, std::string(std::exchange(next, end + 1), end));
  }
  return faces;
}

void read_scenery(const ResultReader& result, size_t part, Original& original) {
  const Matrix placement = required_table(result, part, "placement", 12);
  original.placement.affine() = placement.col(0).reshaped(3, 4);
  const Matrix places = result.table(part, "scenery_places").value_or(Matrix(4, 0));
  if (places.rows() != 4) result.file().fail("its scenery");
  std::vector<Vec3> centres;
  for (const auto row : places.colwise()) {
    original.scenery_places.push_back(
        stored_index(result, row[0], places.cols() + std::ssize(original.points)));
    centres.emplace_back(row.tail<3>());
  }
  if (!centres.empty()) original.scenery = stored_splats(result, part, "scenery", centres);
}

}  // namespace

void store_original(ResultWriter& writer, const std::string& group, const Original& original,
                    bool is_shown) {
  const Comm& comm = writer.comm();
  if (!comm.any(!original.points.empty())) return;
  if (!is_shown) {
    writer.append_rows(
        group + "/original", 3,
        {reinterpret_cast<const double*>(original.points.data()), 3 * original.points.size()});
  }
  store_faces(writer, group, original.faces);
  if (!original.splats) return;
  store_splats(writer, group + "/splats", *original.splats);
  store_shared(writer, group + "/placement", original.placement.affine().reshaped());
  const Original& scene = original.first != nullptr ? *original.first : original;
  if (!comm.any(!scene.scenery_places.empty())) return;
  std::vector<double> places;
  for (size_t k = 0; const Splat& splat : scene.scenery.items)
    places.insert(places.end(), {1.0 * scene.scenery_places[k++], splat.centre.x(),
                                 splat.centre.y(), splat.centre.z()});
  writer.append_rows(group + "/scenery_places", 4, places);
  store_splats(writer, group + "/scenery", scene.scenery);
}

std::optional<Original> stored_original(const ResultReader& result, size_t part,
                                        bool with_scenery) {
  const auto has = [&](const char* name) {
    return result.file().contains(part_group(part) + "/" + name);
  };
  if (!has("splats") && !has("face_sizes")) return std::nullopt;
  Original original;
  const Matrix points = required_table(result, part, has("original") ? "original" : "rest", 3);
  for (const auto point : points.colwise()) original.points.emplace_back(point);
  original.faces = stored_faces(result, part, points.cols());
  if (has("splats")) original.splats = stored_splats(result, part, "splats", original.points);
  if (has("splats") && with_scenery) read_scenery(result, part, original);
  return original;
}

}  // namespace pliant
