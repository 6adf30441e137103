#include "toolkit/report/report.h"

#include "cli/command.h"
#include "cli/shared_arguments.h"
#include "compiler/json.h"
#include "toolkit/files/model_file.h"

namespace sprat {
namespace {

class ReportCommand : public Command {
 public:
  void Declare(Arguments& arguments) override {
    AddModel(arguments, &model_);
    arguments.Add({"-o,--output", "FILE", "The page; by default, the model's name with .html"},
                  &output_);
    AddMachine(arguments, &options_.build.machine);
    arguments.Add({"--ram", "SIZE", "The RAM that the model must fit"}, &options_.limits.ram_bytes);
    arguments.Add({"--flash", "SIZE", "The flash that its constants must fit"},
                  &options_.limits.flash_bytes);
    AddClock(arguments, &options_.clock_hz);
    arguments.Flag("--emulate", "Count instructions in QEMU", &options_.emulate);
    AddPlanOptions(arguments, &options_.build);
    arguments.Flag("--json", "Print the page's data in place of writing it", &json_);
  }

  int Execute() override {
    options_.title = std::filesystem::path(model_).filename().string();
    const std::string_view own_mark = output_.empty() ? kReportMark : "";
    if (output_.empty()) {
      output_ = std::filesystem::path(options_.title).replace_extension(".html").string();
    }
    const Json data = ReportData(ReadModelFile(model_).bytes(), options_);
    if (!json_) WriteOutput({output_, {model_}}, RenderReport(data), own_mark);
    Print(json_ ? JsonText(data) : "Wrote " + output_ + "\n");
    return kExitSuccess;
  }

 private:
  std::string model_;
  std::string output_;
  ReportOptions options_;
  bool json_ = false;
};

const Registered<ReportCommand> kReport("report", "Write one HTML page about a model");

}  // namespace
}  // namespace sprat
