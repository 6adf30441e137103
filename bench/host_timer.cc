// Times a model on the host for bench/host.py. For each count on standard input it runs that many
// invocations, and prints the processor time that they took in nanoseconds.
#include <cstring>
#include <ctime>
#include <iostream>

#include "compiler/error.h"
#include "compiler/host_interpreter.h"
#include "toolkit/files/model_file.h"

namespace {

int64_t Now() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * int64_t{1'000'000'000} + now.tv_nsec;
}

void Serve(const char* path) {
  const auto file = sprat::ReadModelFile(path);
  sprat::HostInterpreter interpreter(file.bytes(), {.load = {.keep_inputs = true}});
  for (int i = 0; i < interpreter->input_count(); ++i) {
    std::memset(interpreter->input_data(i), 0, interpreter->input(i).bytes);
  }
  for (int count = 0; std::cin >> count;) {
    const int64_t start = Now();
    for (int i = 0; i < count; ++i) sprat::Check(interpreter->Invoke());
    std::cout << Now() - start << std::endl;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw sprat::Error("usage: host_timer MODEL");
    Serve(argv[1]);
    return 0;
  } catch (const sprat::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
