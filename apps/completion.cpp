#include "case/keys.hpp"
#include "command_set.hpp"

namespace pliant {
namespace {

// A branch of bash's `case` for each command, those of two words first.
std::string branches_of(const CLI::App& command, const std::string& pattern) {
  std::string branches;
  std::vector<std::string> commands, options;
  for (const CLI::App* sub : command.get_subcommands({})) {
    branches += branches_of(*sub, pattern + sub->get_name() + " ");
    commands.push_back(sub->get_name());
  }
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) options.push_back("--" + name);
  }
  return branches + fmt::format("    '{}'*) commands='{}' options='{}' ;;\n", pattern,
                                fmt::join(commands, " "), fmt::join(options, " "));
}

// As --set takes them, for the first item of each list.
std::string settable_keys(const std::string& prefix, const std::string& typed) {
  std::string words;
  for (const Key& key : case_keys()) {
    if (!key.is_directly_under(prefix)) continue;
    const std::string name = typed + std::string(key.path.substr(prefix.size()));
    const bool is_list = key.type == Key::Type::tables;
    words += is_list || key.type == Key::Type::table
                 ? settable_keys(std::string(key.path) + ".", name + (is_list ? ".0." : "."))
                 : name + "= ";
  }
  return words;
}

std::string completion_script(const CLI::App& program) {
  return fmt::format(R"script(_pliant() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} commands options words
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  words=$commands
  if [[ ${{COMP_WORDS[COMP_CWORD - 1]}} == --set ]]; then
    words='{}'
    compopt -o nospace 2>/dev/null
  elif [[ $word == -* ]]; then
    words=$options
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _pliant pliant
)script",
                     branches_of(program, ""), settable_keys("", ""));
}

}  // namespace

void add_completion(CommandSet& commands, const CLI::App& program) {
  // The parser is gone by the time that a command runs.
  const auto script = std::make_shared<std::string>();
  commands
      .add("completion", "Print bash's completion, for source <(pliant completion)",
           [script](Context& context) -> Json {
             return {{"script", context.text = *script}};
           })
      .preparse_callback([script, &program](size_t) { *script = completion_script(program); });
}

}  // namespace pliant
