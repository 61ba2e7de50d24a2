#include "analysis/first_case.hpp"
#include "command_set.hpp"
#include "output_name.hpp"

namespace pliant {
namespace {

struct NewCommand {
  std::string shape, output;
  std::optional<Vec3> up;
  bool is_static = false, overwrites = false;

  Json run(Context& context) const {
    std::filesystem::path path = output;
    if (path.empty()) path = std::filesystem::path(shape).stem().concat(".toml");
    require_output(path, {".toml"});
    if (std::error_code ignored; !overwrites && exists(path, ignored))
      throw InputError(path, "this case exists already", "name another by -o, or add --overwrite");
    write_file(path, first_case(shape, path, up, is_static, context.progress));
    context.text = fmt::format("wrote {}; edit it, or give it to `pliant run`\n", path.string());
    return {{"case", path.string()}};
  }
};

}  // namespace

void add_new(CommandSet& commands) {
  const auto self = std::make_shared<NewCommand>();
  CLI::App& command =
      commands.add_on_root("new", "Write a short case for a mesh, a surface or splats",
                           [self](Context& context) { return self->run(context); });
  command.add_option("FILE", self->shape)->required();
  command.add_option("-o,--output", self->output, "CASE.toml; by default named as FILE, and here");
  add_up_option(command, self->up, "As in --up=-y; by default what is usual in such files");
  command.add_flag("--static", self->is_static, "Mesh a surface or a scan, and hold it at one end");
  command.add_flag("--overwrite", self->overwrites, "Replace that case");
}

}  // namespace pliant
