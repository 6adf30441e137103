#include "cli/command.h"
#include "cli/shared_arguments.h"
#include "compiler/operator_table.h"
#include "toolkit/text/json.h"

namespace sprat {
namespace {

class OperatorsCommand : public Command {
 public:
  void Declare(Arguments& arguments) override { AddJson(arguments, &json_); }

  int Execute() override {
    Json::List list;
    for (const OperatorSupport& op : SupportedOperators()) {
      list.emplace_back(Json::Object{{"name", op.name},
                                     {"types", Json::ListOf(op.types)},
                                     {"tuned", Json::ListOf(op.families)}});
    }
    Print(json_ ? Json(list).Dump() : OperatorsPage());
    return kExitSuccess;
  }

 private:
  bool json_ = false;
};

const Registered<OperatorsCommand> kOperators("operators", "List the operators and their types");

}  // namespace
}  // namespace sprat
