#include "analysis/export.hpp"

#include <numeric>

#include "analysis/exported_shapes.hpp"
#include "base/error.hpp"
#include "io/files.hpp"
#include "io/result/csv.hpp"
#include "io/result/result_folder.hpp"
#include "io/vtu_writer.hpp"

namespace pliant {
namespace {

std::vector<size_t> chosen_frames(const ResultReader& result, std::optional<std::int64_t> frame) {
  const std::int64_t count = std::ssize(result.times());
  if (frame && (*frame >= count || *frame < -count)) {
    throw InputError(result.path(), fmt::format("it has no frame {}", *frame),
                     fmt::format("its frames are 0 to {}, and -1 is the last", count - 1));
  }
  std::vector<size_t> frames(frame ? 1 : count);
  std::iota(frames.begin(), frames.end(), (frame.value_or(0) + count) % count);
  return frames;
}

std::vector<size_t> chosen_parts(const ResultReader& result, const std::string& name) {
  std::vector<size_t> parts;
  std::vector<std::string> names;
  for (const PartHeader& part : result.parts()) {
    if (name.empty() || part.name == name) parts.push_back(names.size());
    names.push_back(part.name);
  }
  if (parts.empty()) {
    throw InputError(result.path(), fmt::format("it has no body '{}'", name),
                     fmt::format("it has '{}'", fmt::join(names, "', '")));
  }
  return parts;
}

std::filesystem::path frame_file(std::filesystem::path output, std::span<const size_t> frames,
                                 size_t frame) {
  if (frames.size() == 1) return output;
  return output.replace_filename(
      fmt::format("{}_{:04}{}", output.stem().string(), frame, output.extension().string()));
}

std::vector<std::filesystem::path> write_each(const std::filesystem::path& output,
                                              std::span<const size_t> frames,
                                              const FrameWriter& write) {
  std::vector<std::filesystem::path> files;
  for (const size_t frame : frames)
    write(files.emplace_back(frame_file(output, frames, frame)), frame);
  return files;
}

void require_no_input(const std::filesystem::path& output, const Coats& coats) {
  for (const auto& [part, coat] : coats) {
    for (const std::filesystem::path& input : coat.inputs) require_distinct(output, input);
  }
}

FrameWriter frame_writer(const ResultReader& result, const ExportRequest& request,
                         const std::vector<size_t>& parts) {
  const std::string format = extension_of(request.output);
  if (request.is_scene) return scene_writer(result, parts);
  if (format == ".vtu")
    return [&](const auto& file, size_t frame) { write_vtu(file, result.grid(parts, frame)); };
  if (format == ".csv") {
    require_distinct(request.output, result.path().parent_path() / kHistoryFile);
    return
        [&](const auto& file, size_t frame) { write_points_csv(file, result.grid(parts, frame)); };
  }
  if (format == ".ply" &&
      std::ranges::any_of(parts, [&](size_t part) { return has_splats(result, part); }))
    return splat_writer(result, parts);
  return surface_writer(result, parts);
}

std::vector<std::filesystem::path> export_objs(const ResultReader& result,
                                               const ExportRequest& request,
                                               const std::vector<size_t>& parts,
                                               const Coats& coats) {
  const std::vector<size_t> frames = chosen_frames(result, request.frame);
  for (const size_t frame : frames)
    require_no_input(frame_file(request.output, frames, frame), coats);
  // Frames OUT_0000.obj... leave an OUT.obj alone, and so they must its OUT.mtl.
  std::error_code ignored;
  const ObjMaterials materials(exists(request.output, ignored)
                                   ? frame_file(request.output, frames, frames[0])
                                   : request.output,
                               coats);
  return write_each(request.output, frames, surface_writer(result, parts, materials));
}

void write_film(const std::filesystem::path& file, const Pictures& pictures,
                std::span<const size_t> frames, double duration) {
  const auto count = static_cast<double>(frames.size());
  // In real time, as far as that can be watched.
  GifWriter film(file,
                 std::clamp(duration / count, std::max(0.03, 2 / count), std::max(0.1, 2 / count)));
  for (const size_t frame : frames) film.add(pictures.draw(frame));
  film.finish();
}

}  // namespace

std::vector<std::filesystem::path> export_result(const ResultReader& result,
                                                 const ExportRequest& request, Progress& progress) {
  const std::vector<size_t> parts = chosen_parts(result, request.body);
  const std::string format = extension_of(request.output);
  if (request.is_scene && format != ".ply")
    throw InputError(request.output, "a scene is written as splats", "end the name in .ply");
  if (format == ".vtu" || format == ".ply" || format == ".csv") {
    if (!request.coat.is_empty())
      throw InputError(request.output, "this kind of file holds no picture",
                       "end the name in .obj, .png or .gif");
    return write_each(request.output, chosen_frames(result, request.frame),
                      frame_writer(result, request, parts));
  }
  if (format != ".obj" && format != ".png" && format != ".gif") {
    throw InputError(request.output, "export does not write this kind of file",
                     "end the name in .vtu, .ply, .obj, .csv, .png or .gif");
  }
  const Coats coats = find_coats(result, parts, request.coat, progress);
  if (format == ".obj") return export_objs(result, request, parts, coats);

  require_no_input(request.output, coats);
  const std::vector<size_t> frames =
      chosen_frames(result, format == ".png" ? request.frame.value_or(-1) : request.frame);
  const Pictures pictures(result, parts, frames, request.style, coats, progress);
  if (format == ".png") write_png(request.output, pictures.draw(frames[0]));
  if (format == ".gif") write_film(request.output, pictures, frames, result.times().back());
  return {request.output};
}

}  // namespace pliant
