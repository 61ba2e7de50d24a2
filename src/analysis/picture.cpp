#include "analysis/picture.hpp"

#include <numeric>

#include "analysis/coat_drawing.hpp"
#include "base/error.hpp"
#include "scene/stored/stored_original.hpp"
#include "scene/straight_facets.hpp"

namespace pliant {
namespace {

bool has_field(const ResultReader& result, FieldOn on, const std::string& name) {
  return std::ranges::count(result.field_names(on), name) > 0;
}

// Empty if none is asked for, and the result has none that it was made to show.
std::string field_to_show(const ResultReader& result, const std::string& asked) {
  if (asked.empty()) {
    for (const char* usual : {"error", "weight_1"}) {
      if (has_field(result, FieldOn::points, usual)) return usual;
    }
    return result.times().size() == 1 && has_field(result, FieldOn::points, "mode_1") ? "mode_1"
                                                                                      : "";
  }
  if (has_field(result, FieldOn::points, asked) || has_field(result, FieldOn::cells, asked))
    return asked;
  std::vector<std::string> names = result.field_names(FieldOn::points);
  std::ranges::copy(result.field_names(FieldOn::cells), std::back_inserter(names));
  throw InputError(result.path(), fmt::format("it has no field '{}'", asked),
                   fmt::format("it has {}", fmt::join(names, ", ")));
}

Vec3 stored_up(const ResultReader& result) {
  if (!result.file().contains("/Pliant/up")) return Vec3::UnitZ();
  return level_up(Vec3(result.file().read("/Pliant/up", 0, 1).data()));
}

// A few far floaters would leave the object a speck.
Bounds bounds_without_strays(std::vector<Vec3> points) {
  Bounds core;
  const auto strays = std::ssize(points) / 50;
  for (int axis = 0; axis < 3; ++axis) {
    const auto quantile = [&](std::ptrdiff_t place) {
      std::ranges::nth_element(points, points.begin() + place, {},
                               [axis](const Vec3& p) { return p[axis]; });
      return points[place][axis];
    };
    core.min()[axis] = quantile(strays);
    core.max()[axis] = quantile(std::ssize(points) - 1 - strays);
  }
  const Vec3 margin = Vec3::Constant(0.25 * core.sizes().maxCoeff());
  return Bounds(core.min() - margin, core.max() + margin).intersection(bounds_of(points));
}

// Where a flat body overlaps itself, what was higher at rest lies on top, in one piece.
void stack_by_height(std::span<const Vec3> rest, std::vector<Vec3>& moved) {
  const double foot = bounds_of(rest).min().y();
  for (size_t k = 0; k < moved.size(); ++k) moved[k].z() = rest[k].y() - foot;
}

}  // namespace

Pictures::Pictures(const ResultReader& result, std::vector<size_t> parts,
                   std::span<const size_t> frames, const Style& style, const Coats& coats,
                   Progress& progress)
    : result_(result), parts_(std::move(parts)), field_(field_to_show(result, style.field)) {
  for (const size_t part : parts_) {
    if (result.parts()[part].is_thin()) thickened_.try_emplace(part, result, part);
    outlines_[part] = outline(part);
    auto original = field_.empty() ? stored_original(result, part) : std::nullopt;
    if (original && original->splats && !original->splats->is_plain)
      splats_.try_emplace(part, result, part, std::move(*original));
  }
  for (const auto& [part, coat] : coats) {
    if (!coat.is_mapped() || (!field_.empty() && coat.picture.empty())) continue;
    for (const TexturedSurface& surface : coat_drawing(coat, progress))
      textured_[part].push_back({surface, Replay(result, part, {surface.points})});
  }
  view_.up = style.up.value_or(stored_up(result));
  view_.azimuth_degrees = style.azimuth_degrees.value_or(view_.azimuth_degrees);
  view_.elevation_degrees = style.elevation_degrees.value_or(view_.elevation_degrees);
  view_.flat = result.parts()[0].dimension == 2;
  view_.width = style.width;
  view_.height = style.width * 3 / 4;
  fit_view(frames);
}

Pictures::Outline Pictures::outline(size_t part) const {
  const Mesh mesh = result_.mesh(part);
  Outline found{.connectivity = mesh.connectivity};
  if (mesh.connectivity.empty()) {
    found.shown.resize(mesh.nodes.size());
    std::iota(found.shown.begin(), found.shown.end(), 0);
    return found;
  }
  const Facets facets = thickened_.contains(part) ? Facets{3, thickened_.at(part).faces().vertices}
                                                  : outer_triangles(mesh);
  found.triangles = straight_triangles(facets);
  found.shown = facets.connectivity;
  return found;
}

std::vector<Vec3> Pictures::drawn_points(size_t part, size_t frame) const {
  return thickened_.contains(part) ? thickened_.at(part).points(frame)
                                   : result_.positions(part, frame);
}

std::vector<double> Pictures::values(size_t part, size_t frame) const {
  std::vector<double> at_nodes = values_at_nodes(part, frame);
  if (!thickened_.contains(part)) return at_nodes;
  std::vector<double> outside;
  for (const Index node : thickened_.at(part).sources()) outside.push_back(at_nodes[node]);
  return outside;
}

// A vector shows its length, and cell data is averaged onto the points.
std::vector<double> Pictures::values_at_nodes(size_t part, size_t frame) const {
  std::vector<double> at_points;
  if (field_.empty()) {
    for (const Vec3& u : result_.displacements(part, frame)) at_points.push_back(u.norm());
    return at_points;
  }
  const PartHeader& header = result_.parts()[part];
  const bool on_cells = has_field(result_, FieldOn::cells, field_) &&
                        (header.kind != "rkpm" || !has_field(result_, FieldOn::points, field_));
  const Field field =
      result_.field(part, on_cells ? FieldOn::cells : FieldOn::points, field_, frame);
  const auto value = [&](size_t i) {
    return field.components == 1
               ? field.values[i]
               : Eigen::Map<const Vector>(&field.values[i * field.components], field.components)
                     .norm();
  };
  at_points.resize(header.points);
  std::vector<int> counts(header.points);
  for (size_t k = 0; on_cells && k < outlines_.at(part).connectivity.size(); ++k) {
    const Index node = outlines_.at(part).connectivity[k];
    at_points[node] += (value(k / header.cell.nodes) - at_points[node]) / ++counts[node];
  }
  for (size_t i = 0; !on_cells && i < at_points.size(); ++i) at_points[i] = value(i);
  return at_points;
}

void Pictures::fit_view(std::span<const size_t> frames) {
  view_.low = std::numeric_limits<double>::infinity();
  view_.high = -view_.low;
  for (const size_t part : parts_) {
    if (part >= result_.body_count()) continue;
    for (const size_t frame : frames) {
      const std::vector<Vec3> positions = drawn_points(part, frame);
      if (splats_.contains(part)) {
        view_.bounds.extend(bounds_without_strays(positions));
        continue;
      }
      for (const Index point : outlines_[part].shown) view_.bounds.extend(positions[point]);
      if (textured_.contains(part)) continue;
      const std::vector<double> at_points = values(part, frame);
      for (const Index point : outlines_[part].shown) {
        view_.low = std::min(view_.low, at_points[point]);
        view_.high = std::max(view_.high, at_points[point]);
      }
      view_.legend = field_.empty() ? "displacement" : field_;
    }
  }
  // Obstacles are shown whole, unless they dwarf the bodies. A plane's two triangles do not count.
  const double largest = 6 * view_.bounds.sizes().norm();
  for (const size_t part : parts_) {
    if (part < result_.body_count() || (outlines_[part].triangles.size() == 2 && !view_.flat))
      continue;
    for (const size_t frame : frames) {
      const Bounds box = bounds_of(result_.positions(part, frame));
      if (view_.bounds.isEmpty() || box.merged(view_.bounds).sizes().norm() < largest)
        view_.bounds.extend(box);
    }
  }
  if (view_.legend.empty()) view_.low = view_.high = 0;
}

Image Pictures::draw(size_t frame) const {
  Drawing drawing;
  for (const size_t part : parts_) {
    std::vector<Vec3> positions = drawn_points(part, frame);
    const Outline& shape = outlines_.at(part);
    if (part >= result_.body_count()) {
      for (const auto& [a, b, c] : shape.triangles)
        drawing.scenery.push_back({positions[a], positions[b], positions[c]});
    } else if (splats_.contains(part)) {
      std::ranges::copy(splats_.at(part).splats(frame).items, std::back_inserter(drawing.splats));
    } else if (textured_.contains(part)) {
      for (const auto& [rest, replay] : textured_.at(part)) {
        auto& points = drawing.textured.emplace_back(rest).points = replay.points(frame);
        if (view_.flat) stack_by_height(rest.points, points);
      }
    } else {
      if (view_.flat && !shape.triangles.empty())
        stack_by_height(result_.positions(part, 0), positions);
      const auto first = static_cast<Index>(drawing.points.size());
      std::ranges::copy(positions, std::back_inserter(drawing.points));
      std::ranges::copy(values(part, frame), std::back_inserter(drawing.values));
      for (const auto& [a, b, c] : shape.triangles)
        drawing.triangles.push_back({first + a, first + b, first + c});
      if (!shape.triangles.empty()) continue;
      for (const Index point : shape.shown) drawing.dots.push_back(first + point);
      drawing.dot_radius = 0.3 * std::cbrt(bounds_of(result_.positions(part, 0)).volume() /
                                           static_cast<double>(positions.size()));
    }
  }
  View view = view_;
  if (result_.times().size() > 1) view.caption = fmt::format("t = {:.4g}", result_.times()[frame]);
  return render(drawing, view);
}

}  // namespace pliant
