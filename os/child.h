// Other programs.
#ifndef OS_CHILD_H_
#define OS_CHILD_H_

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sprat::os {

// Empty if no folder of PATH has the program.
std::filesystem::path FindOnPath(const std::string& name);

struct Ending {
  int status = 0;
  std::string crash;  // What ended it, unless it exited.
};

// A program with no input, which is killed along with its own children when this object goes. It
// prints to a file, which unlike a pipe needs no draining.
class Child {
 public:
  struct Spec {
    std::vector<std::string> command;  // The first is a path.
    std::filesystem::path folder;
    std::filesystem::path log;
    std::map<std::string, std::string> variables;  // Over those of this program.
  };

  // Throws std::system_error.
  explicit Child(const Spec& spec);
  ~Child();

  // Nothing while it runs.
  std::optional<Ending> Poll();
  // Lets it finish its files first, where the system can.
  void AskToStop();
  void Kill();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sprat::os

#endif  // OS_CHILD_H_
