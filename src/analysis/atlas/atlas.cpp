#include "analysis/atlas/atlas.hpp"

#include <fmt/format.h>

#include <numeric>

#include "analysis/atlas/merge.hpp"
#include "analysis/maps/flatten_each.hpp"
#include "base/error.hpp"
#include "geometry/atlas/chart_faces.hpp"
#include "geometry/atlas/packing.hpp"
#include "material/distortion_law.hpp"

namespace pliant {
namespace {

using atlas::Chart;

// The root's part of the work.
class AtlasMaker {
 public:
  AtlasMaker(StitchedSurface stitched, const std::string& place, const AtlasSettings& settings)
      : place_(place),
        settings_(settings),
        stitched_(std::move(stitched)),
        pattern_(stitched_.sheet, stitched_.face_of),
        tailor_(settings.bound, stitched_.sheet.area()) {}

  void cut() {
    std::vector<Index> all(stitched_.face_of.size());
    std::iota(all.begin(), all.end(), 0);
    charts_ = tailor_.cut_to_fit(pattern_, pattern_.charts_of(all));
    for (const Chart& chart : charts_) {
      if (!chart.map.empty()) continue;
      throw InputError(place_,
                       fmt::format("face {} meets itself so that it cannot lie flat",
                                   stitched_.face_of[chart.triangles[0]] + 1),
                       "cut it into triangles (faces are counted from 1)");
    }
    merge();
  }

  // Copies out the charts that are still to be flattened.
  void give(std::vector<Sheet>& sheets, std::vector<std::vector<Vec2>>& starts) {
    for (Chart& chart : charts_) {
      // One that unrolls has its best map already, and a tangled one is no start.
      chart.is_relaxed =
          chart.is_relaxed || strains_of(chart).distortion < 1e-7 || !tailor_.is_one_to_one(chart);
      if (chart.is_relaxed) continue;
      sheets.push_back(chart.sheet);
      starts.push_back(chart.map);
    }
  }

  // The best map may have a flaw that the start had not. Then the chart is cut again.
  void take(std::vector<FlatMap> maps) {
    std::vector<Chart> pieces;
    auto next = maps.begin();
    for (Chart& chart : std::exchange(charts_, {})) {
      if (!chart.is_relaxed) {
        auto& [points, run] = *next++;
        chart.map = std::move(points);
        if (const atlas::Cut cut = tailor_.cut_against_flaws(chart); !cut.empty()) {
          std::ranges::move(pattern_.pieces_after(chart, cut), std::back_inserter(pieces));
          continue;
        }
        chart.is_relaxed = true;
        note(run);
      }
      charts_.push_back(std::move(chart));
    }
    if (pieces.empty()) return;
    std::ranges::move(tailor_.cut_to_fit(pattern_, std::move(pieces)), std::back_inserter(charts_));
    merge();
  }

  Atlas finish(const Faces& faces, const Law& law) {
    for (Chart& chart : charts_) {
      if (!tailor_.is_one_to_one(chart)) untangle(chart);
    }
    Atlas result{.run = run_,
                 .charts = static_cast<Index>(charts_.size()),
                 .seam_length = pattern_.seam_length()};
    for (const Chart& chart : charts_) {
      result.score += score_of(law, chart.sheet, chart.map);
      result.distortion = std::max(result.distortion, strains_of(chart).distortion);
    }
    result.scale = pack();
    result.texture_used = verified_area();
    result.faces = with_charts(faces, stitched_, charts_);
    return result;
  }

 private:
  // Only so often, or merging and cutting might undo each other for ever.
  void merge() {
    if (merges_++ < 2) charts_ = merge_charts(pattern_, tailor_, std::move(charts_));
  }

  // A polygon that overlaps itself cannot be cut, and has to give way.
  void untangle(Chart& polygon) {
    const MapSettings one_to_one{
        .law = distortion_law("symmetric_dirichlet"), .is_bijective = true, .tolerance = 1e-4};
    FlatMap map = flatten(Comm(MPI_COMM_SELF), polygon.sheet, one_to_one);
    polygon.map = std::move(map.points);
    note(map.run);
  }

  void note(const MapRun& run) {
    run_.has_converged &= run.has_converged;
    run_.iterations = std::max(run_.iterations, run.iterations);
  }

  std::vector<atlas::Outline> outlines() const {
    std::vector<atlas::Outline> all;
    all.reserve(charts_.size());
    for (const Chart& chart : charts_) all.push_back(atlas::outline_of(chart.loops, chart.map));
    return all;
  }

  // Returns the scale.
  double pack() {
    const auto packing = atlas::pack(outlines(), settings_.resolution, settings_.margin);
    if (!packing) {
      throw InputError(place_,
                       fmt::format("{} charts with a margin of {} do not fit into {} texels a side",
                                   charts_.size(), settings_.margin, settings_.resolution),
                       "raise --resolution or --distortion, or lower --margin");
    }
    for (size_t k = 0; k < charts_.size(); ++k) {
      for (Vec2& point : charts_[k].map) point = packing->motions[k] * point;
    }
    return packing->scale;
  }

  // Judges the very numbers that will be written.
  double verified_area() const {
    double twice = 0;
    bool has_flip = false;
    for (const Chart& chart : charts_) {
      for (const auto& [a, b, c] : chart.sheet.triangles) {
        const double own = atlas::cross(chart.map[b] - chart.map[a], chart.map[c] - chart.map[a]);
        has_flip |= !(own > 0);
        twice += own;
      }
    }
    if (has_flip || atlas::outlines_overlap(outlines()))
      throw ConvergenceError(place_ + ": round-off left a flip or an overlap in the atlas",
                             "remove the surface's tiniest faces");
    return twice / 2;
  }

  const std::string& place_;
  const AtlasSettings& settings_;
  StitchedSurface stitched_;
  atlas::Pattern pattern_;
  atlas::Tailor tailor_;
  std::vector<Chart> charts_;
  int merges_ = 0;
  MapRun run_{.has_converged = true};
};

}  // namespace

Atlas make_atlas(const Comm& comm, const Surface& surface, const std::string& place,
                 const MapSettings& map_settings, const AtlasSettings& settings, Seams seams) {
  const auto show = [&](double fraction, const std::string& stage) {
    if (map_settings.progress != nullptr) map_settings.progress->advance(fraction, stage);
  };
  std::optional<AtlasMaker> maker;
  show(0.01, "cutting");
  comm.on_root([&] { maker.emplace(stitch(surface, place, seams), place, settings).cut(); });
  for (;;) {
    std::vector<Sheet> sheets;
    std::vector<std::vector<Vec2>> starts;
    if (maker) maker->give(sheets, starts);
    if (!comm.any(!sheets.empty())) break;
    show(0.6, fmt::format("flattening {} charts", sheets.size()));
    std::vector<FlatMap> maps = flatten_each(comm, sheets, map_settings, starts);
    comm.on_root([&] { maker->take(std::move(maps)); });
  }
  show(0.9, "packing");
  Atlas result;
  comm.on_root([&] { result = maker->finish(surface.faces, map_settings.law); });
  comm.broadcast_value(result.run.has_converged);
  comm.broadcast_value(result.run.iterations);
  return result;
}

}  // namespace pliant
