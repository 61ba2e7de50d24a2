#include "analysis/describe.hpp"
#include "command_set.hpp"

namespace pliant {

void add_info(CommandSet& commands) {
  const auto file = std::make_shared<std::string>();
  CLI::App& command = commands.add_on_root(
      "info", "Describe a mesh, a surface, a splat file or a result",
      [file](Context& context) { return describe_file(*file, context.progress); });
  command.add_option("FILE", *file)->required();
}

}  // namespace pliant
