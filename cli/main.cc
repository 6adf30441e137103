#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>
#include <map>
#include <string_view>

#include "cli/command.h"
#include "compiler/error.h"
#include "os/program.h"
#include "toolkit/system/interrupt.h"

namespace sprat {
namespace {

struct DeclaredCommand {
  std::unique_ptr<Command> command;
  std::vector<std::function<int()>> steps;  // That come before it executes.
};

class ParserArguments final : public Arguments {
 public:
  ParserArguments(CLI::App* app, DeclaredCommand* declared) : app_(app), declared_(declared) {}

  void Add(const ArgumentSpec& spec, Handler handler) override {
    const auto handle = [handler, names = spec.names](const CLI::results_t& values) {
      try {
        std::ranges::for_each(values, handler);
      } catch (const Error& error) {
        throw CLI::ValidationError(names, error.what());
      }
      return true;
    };
    CLI::Option* option = app_->add_option(spec.names, handle, spec.help);
    option->type_name(spec.value_name)->required(spec.required);
    if (!spec.repeats) return;
    option->take_all();
    if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
  }

  void Flag(const std::string& names, const std::string& help, bool* value) override {
    app_->add_flag(names, *value, help);
  }

  void AfterParsing(std::function<int()> step) override {
    declared_->steps.push_back(std::move(step));
  }

 private:
  CLI::App* app_;
  DeclaredCommand* declared_;
};

int Main(int argc, char** argv) {
  CLI::App app("Runs .tflite models on microcontrollers, and shows what they cost.", "sprat");
  app.set_version_flag("--version", "sprat " SPRAT_VERSION);
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // Or a path such as /models/a.tflite is an option there.

  std::ranges::sort(Commands(), {}, [](const auto& entry) { return std::string_view(entry.name); });
  std::map<const CLI::App*, DeclaredCommand> commands;
  for (const CommandEntry& entry : Commands()) {
    CLI::App* subcommand = app.add_subcommand(entry.name, entry.summary);
    DeclaredCommand& declared = commands[subcommand] = {entry.make()};
    ParserArguments arguments(subcommand, &declared);
    declared.command->Declare(arguments);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitSuccess : kExitUsage;
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return kExitUsage;
  }
  const DeclaredCommand& chosen = commands.at(app.get_subcommands().front());
  for (const std::function<int()>& step : chosen.steps) {
    if (const int status = step(); status != kExitSuccess) return status;
  }
  return chosen.command->Execute();
}

}  // namespace
}  // namespace sprat

int main(int argc, char** argv) {
  int status = sprat::kExitFailure;
  try {
    sprat::os::PrepareStreams();
    sprat::HandleInterrupts();
    status = sprat::Main(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("sprat: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sprat: %s\n", error.what());
  }
  sprat::ExitIfInterrupted();
  return status;
}
