#include "analysis/describe.hpp"
#include "analysis/preview.hpp"
#include "analysis/run.hpp"
#include "command_set.hpp"
#include "io/files.hpp"

namespace pliant {
namespace {

struct CheckCommand {
  CaseArguments input;
  std::string picture;

  // Only of a scan or a surface does Pliant have to guess what the body is.
  Json run(Context& context) const {
    const Comm& comm = context.comm;
    if (!picture.empty() && extension_of(picture) != ".png")
      throw InputError(picture, "check draws PNG files only", "end the name in .png");
    const Case spec = load_case(comm, input.file, input.settings);
    const Scene scene(comm, spec, context.progress);
    Json report = describe_scene(scene);
    const bool has_guessed = comm.any(std::ranges::any_of(
        scene.bodies(), [](const auto& body) { return !body->original.points.empty(); }));
    if (has_guessed || !picture.empty()) {
      const std::filesystem::path path = picture.empty()
                                             ? ("out" / spec.path.stem()).concat(".check.png")
                                             : std::filesystem::path(picture);
      const Image image = preview(scene);
      try {
        comm.on_root([&] {
          std::error_code ignored;
          create_directories(path.parent_path(), ignored);
          write_png(path, image);
        });
        report["picture"] = path.string();
      } catch (const Error& error) {
        if (!picture.empty()) throw;
        context.progress.warn(error.what());
      }
    }
    report["warnings"] = context.progress.warnings();
    return report;
  }
};

}  // namespace

void add_check(CommandSet& commands) {
  const auto self = std::make_shared<CheckCommand>();
  CLI::App& command = commands.add("check", "Validate a case, and say what a run would have",
                                   [self](Context& context) { return self->run(context); });
  add_case_options(command, self->input);
  command.add_option(
      "-o,--output", self->picture,
      "A picture of the bodies, OUT.png. Scans and surfaces get out/CASE.check.png by default");
}

}  // namespace pliant
