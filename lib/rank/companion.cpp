#include "lib/rank/companion.h"

#include <fmt/format.h>

#include "lib/base/failure.h"
#include "lib/base/process.h"
#include "lib/base/text.h"

namespace testsift::rank {
namespace {

constexpr const char* install_it = "install testsift-companion beside testsift, from one release";

fs::path companion_path() {
  return fs::read_symlink("/proc/self/exe").replace_filename("testsift-companion");
}

}  // namespace

bool has_companion() {
  return fs::exists(companion_path());
}

std::string run_companion(std::string_view task, std::string request) {
  if (!has_companion()) throw Failure("testsift-companion is not beside testsift", install_it);
  Finished finished = run_process(
      {.arguments = {companion_path(), std::string(task), std::string(protocol_version)},
       .input = std::move(request)});
  if (finished.status == 0) return std::move(finished.output);
  std::string_view errors = finished.errors;
  if (finished.status == 1) throw Failure(std::string(take_until(errors, '\n')), "");
  throw Failure(fmt::format("testsift-companion ended with status {}", finished.status),
                install_it);
}

}  // namespace testsift::rank
