#include "analysis/export.hpp"

#include "command_set.hpp"

namespace pliant {
namespace {

struct ExportCommand {
  std::string result, output;
  ExportRequest request;

  Json run(Progress& progress) {
    request.output = output;
    Json report;
    for (const auto& file : export_result(ResultReader(result), request, progress))
      report["files"].push_back(file.string());
    return report;
  }
};

}  // namespace

void add_export(CommandSet& commands) {
  const auto self = std::make_shared<ExportCommand>();
  ExportRequest& request = self->request;
  CLI::App& command =
      commands.add_on_root("export", "Write a result's frames for other tools, or as pictures",
                           [self](Context& context) { return self->run(context.progress); });
  command.add_option("RESULT", self->result, "A result's folder")->required();
  command.add_option("-o,--output", self->output, "OUT.vtu, .ply, .obj, .csv, .png or .gif")
      ->required();
  command.add_option("--frame", request.frame,
                     "One frame, from 0; -1 is the last. By default all, or for a .png the last");
  command.add_option("--body", request.body, "Only the body of this name");
  command.add_flag("--scene", request.is_scene,
                   "A .ply with every splat of the input, in its order and coordinates");
  CLI::Option* field =
      command.add_option("--field", request.style.field, "Pictures: the field that colours them");
  command
      .add_option("--texture", request.coat.texture,
                  "Pictures and .obj: a PNG, a JPEG or `checker`, in place of a body's own")
      ->type_name("PICTURE")
      ->excludes(field);
  command
      .add_option("--sphere", request.coat.spheres,
                  "Pictures and .obj: a body's map by `pliant sphere`, which carries the texture")
      ->type_name("MAP.obj")
      ->allow_extra_args(false)
      ->excludes(field);
  add_up_option(command, request.style.up, "Pictures: as in --up=-y; by default against gravity");
  add_angle_options(command, request.style);
  command.add_option("--width", request.style.width, "Pictures: in pixels")
      ->check(CLI::Range(64, 4096));
}

}  // namespace pliant
