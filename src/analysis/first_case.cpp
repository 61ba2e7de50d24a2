#include "analysis/first_case.hpp"

#include <nlohmann/json.hpp>

#include "analysis/summary.hpp"
#include "io/files.hpp"
#include "io/surface/surface_file.hpp"
#include "io/utf8.hpp"
#include "scene/scene.hpp"
#include "scene/source/source.hpp"
#include "space/elements.hpp"

namespace pliant {
namespace {

constexpr double kEarthsGravity = 9.81;

// JSON's strings are TOML's too, and stay on one line.
std::string as_toml_text(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

Vec3 usual_up(const std::filesystem::path& shape, SourceKind kind, int dimension) {
  const std::string extension = extension_of(shape);
  if (dimension == 2) return Vec3::UnitY();
  if (kind == SourceKind::mesh || extension == ".stl" || extension == ".xyz") return Vec3::UnitZ();
  return (kind == SourceKind::splats && extension != ".spz" ? -1.0 : 1.0) * Vec3::UnitY();
}

struct Upright {
  int dimension, axis = 0;
  double sign;

  Upright(int shape_dimension, const Vec3& up) : dimension(shape_dimension), sign(up.sum()) {
    up.cwiseAbs().maxCoeff(&axis);
  }

  // A vector that points up by so much.
  std::string vector(double length) const {
    std::vector<double> components(dimension);
    components[axis] = sign * length;
    return fmt::format("[{:.4g}]", fmt::join(components, ", "));
  }
  std::string name() const { return fmt::format("{}{}", sign < 0 ? "-" : "", "xyz"[axis]); }
  std::string gravity() const {
    return fmt::format("gravity = {}  # {} is up, which no file tells", vector(-kEarthsGravity),
                       name());
  }
};

// The centre of the last cell along an axis, in terms of the body's box, so that it may be scaled.
std::string far_point(const Body& body, Index along) {
  const Mesh& mesh = body.elements()->mesh();
  Vec3 far = body.bounds.min();
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    if (const Vec3 centre = cell_centre(mesh, c); centre[along] > far[along]) far = centre;
  }
  std::string lines;
  for (int k = 0; k < body.dimension(); ++k) {
    const double share = (far[k] - body.bounds.min()[k]) / body.bounds.sizes()[k];
    lines += fmt::format("  \"{0}min + {1:.6f} * ({0}max - {0}min)\",\n", "xyz"[k], share);
  }
  return "[\n" + lines + "]";
}

// A predicate for one end of a mesh: its flat face, or else a slab with a tenth of the volume.
std::string end_of(const Body& body, Index along, bool is_far) {
  const Mesh& mesh = body.elements()->mesh();
  const double length = body.bounds.sizes()[along];
  const double end = (is_far ? body.bounds.max() : body.bounds.min())[along];
  constexpr double kFlat = 1e-6;
  double face = 0;
  std::vector<std::pair<double, double>> cells;  // how deep each reaches, and its volume
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    std::vector<double> depths;
    for (const Index node : mesh.corners(c))
      depths.push_back(std::abs(mesh.nodes[node][along] - end) / length);
    std::ranges::sort(depths);
    const double volume = cells.emplace_back(depths.back(), signed_volume(mesh, c)).second;
    if (depths.end()[-2] < kFlat) face += mesh.dimension * volume / (depths.back() * length);
  }
  double share = kFlat;
  if (face * length < 0.1 * body.volume) {
    std::ranges::sort(cells);
    auto cell = cells.begin();
    for (double held = cell->second; held < 0.1 * body.volume && cell + 1 != cells.end();)
      held += (++cell)->second;
    share = std::ceil(100 * cell->first + 0.01) / 100;
  }
  return fmt::format(fmt::runtime(is_far ? "{0} > {0}max - {1} * ({0}max - {0}min)"
                                         : "{0} < {0}min + {1} * ({0}max - {0}min)"),
                     "xyz"[along], share);
}

// A cantilever along its longest level side, so stiff that a solid bar would sag by a fiftieth.
std::string sagging_case(const Body& body, const std::string& keys, const Upright& up) {
  constexpr Index kMostCellsToRaise = 5000;
  Vec3 level_sizes = body.bounds.sizes();
  level_sizes[up.axis] = 0;
  Index along = 0;
  const double length = level_sizes.maxCoeff(&along);
  const Mesh& mesh = body.elements()->mesh();
  std::string order;
  if (mesh.order == 1) {
    order = fmt::format("\n{}order = 2  # far more accurate, with up to 8 times the unknowns",
                        mesh.cell_count() > kMostCellsToRaise ? "# " : "");
  }
  const double thickness = std::pow(body.volume / length, 1.0 / (body.dimension() - 1));
  const double young = 75 * 1000 * kEarthsGravity * length * std::pow(length / thickness, 2);
  std::vector<std::string> names;
  for (const Group& group : mesh.groups) names.push_back(as_toml_text(group.name));
  if (names.size() > 6) names.resize(6), names.emplace_back("... (see `pliant info`)");
  return fmt::format(
      R"toml(# The body is held at one end, and sags. `pliant converge` gives this case an error bar.
analysis = "static"  # or "dynamic", with time = {{ step = 0.01, end = 1 }}
{0}

[[body]]
{1}
# scale = 0.001  # if the file is in millimetres; it is {2:.3g} long
material = [{{ law = "neo_hookean", young = {3:.0e}, poisson = 0.3, density = 1000 }}]
fix = [{{ on = "{4}" }}]{5}
# load = [{{ on = "{8}", force = {6} }}]
probe = [{{ name = "tip", at = {7} }}]
)toml",
      up.gravity(), keys + order, length, young, end_of(body, along, false),
      names.empty() ? "" : fmt::format("  # or on a group: {}", fmt::join(names, ", ")),
      up.vector(-100), far_point(body, along), end_of(body, along, true));
}

// Scans come in any unit, so the body gets the size of a toy.
std::string falling_case(const Body& body, const std::string& keys, const Upright& up) {
  constexpr double kSize = 0.3, kHeight = 0.05;
  Bounds solid;  // without a scan's floaters
  for (const SurfacePoint& point : body.surface) solid.extend(point.rest);
  const double scale = kSize / solid.sizes().norm();
  const double lowest = up.sign > 0 ? solid.min()[up.axis] : -solid.max()[up.axis];
  std::vector<double> point(up.dimension);
  point[up.axis] = up.sign * (scale * lowest - kHeight);
  return fmt::format(
      R"toml(# The body falls on a floor. `pliant check` draws what it takes for the body.
analysis = "dynamic"
{0}
time = {{ step = 0.01, end = 0.4 }}
output = {{ every = 0.02 }}

[[body]]
{1}
scale = {2:.8g}  # to 30 cm across
material = [{{ young = 5e5, poisson = 0.4, density = 500 }}]

[[obstacle]]
name = "floor"
plane = {{ point = [{3:.8g}], normal = {4} }}
friction = 0.5
)toml",
      up.gravity(), keys, scale, fmt::join(point, ", "), up.vector(1));
}

}  // namespace

std::string first_case(const std::filesystem::path& shape, const std::filesystem::path& path,
                       const std::optional<Vec3>& up, bool is_static, Progress& progress) {
  const SourceKind kind = kind_of_file(shape);
  const auto folder = weakly_canonical(absolute(path).parent_path());
  const auto file = weakly_canonical(absolute(shape).parent_path()) / shape.filename();
  const std::string name = file.lexically_proximate(folder);
  if (valid_utf8(name) != name)
    throw InputError(shape, "a case cannot name this file, as its path is not UTF-8", "rename it");
  std::string keys = "file = " + as_toml_text(name);
  const bool is_outline = kind == SourceKind::surface && read_surface(shape).triangles.empty();
  if (is_outline || (is_static && kind != SourceKind::mesh))
    keys += "\nmethod = \"fem\"\ncells = 2000";

  // The body is read as the run will read it.
  const Case draft = parse_case(
      fmt::format("analysis = 'dynamic'\ntime = {{ step = 1, end = 1 }}\ncontact.self = false\n"
                  "[[body]]\n{}\nmaterial = [{{ young = 1, poisson = 0.3, density = 1 }}]\n",
                  keys),
      path);
  const Scene scene(Comm(MPI_COMM_SELF), draft, progress);
  const Body& body = *scene.bodies()[0];
  const Upright upright(body.dimension(), up.value_or(usual_up(shape, kind, body.dimension())));
  if (upright.axis >= body.dimension())
    throw InputError(shape, "this shape is in 2D, so z cannot be up", "give --up=y or --up=x");
  if (!up) {
    const Upright opposite(body.dimension(), -upright.sign * Vec3::Unit(upright.axis));
    progress.say(fmt::format("{} is taken to be up; if it is not, give --up={} or the like",
                             upright.name(), opposite.name()));
  }

  if (!is_static && kind != SourceKind::mesh) return falling_case(body, keys, upright);
  const Index pieces = body.shapes().piece_count();
  if (pieces == 1) return sagging_case(body, keys, upright);
  progress.warn(fmt::format("{}: one fix would not hold its {} separate pieces, so they fall",
                            shape.string(), pieces));
  return falling_case(body, keys, upright);
}

}  // namespace pliant
