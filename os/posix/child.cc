#include "os/child.h"

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/group.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <boost/process/start_dir.hpp>
#include <csignal>
#include <cstring>

namespace sprat::os {
namespace {

namespace bp = boost::process;

// In case this program is killed outright.
struct DieWithParent : bp::extend::handler {
#ifdef __linux__
  // NOLINTNEXTLINE(readability-identifier-naming): the library calls it in the child.
  void on_exec_setup(auto& /*executor*/) const { prctl(PR_SET_PDEATHSIG, SIGKILL); }
#endif
};

}  // namespace

std::filesystem::path FindOnPath(const std::string& name) { return bp::search_path(name).string(); }

struct Child::State {
  bp::group group;
  bp::child child;
};

Child::Child(const Spec& spec) : state_(std::make_unique<State>()) {
  bp::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : spec.variables) environment[name] = value;
  state_->child = bp::child(spec.command, environment, bp::start_dir(spec.folder.string()),
                            state_->group, (bp::std_in < bp::null),
                            ((bp::std_out & bp::std_err) > spec.log.string()), DieWithParent());
}

Child::~Child() {
  std::error_code ignored;
  if (!state_->child.running(ignored)) return;
  state_->group.terminate(ignored);
  state_->child.wait(ignored);
}

std::optional<Ending> Child::Poll() {
  if (state_->child.running()) return std::nullopt;
  state_->group.detach();  // Its number may now go to another group.
  const int status = state_->child.native_exit_code();
  if (WIFSIGNALED(status)) return Ending{0, strsignal(WTERMSIG(status))};
  return Ending{WEXITSTATUS(status), ""};
}

void Child::AskToStop() { kill(state_->child.id(), SIGTERM); }

void Child::Kill() {
  if (state_->group.valid()) state_->group.terminate();
}

}  // namespace sprat::os
