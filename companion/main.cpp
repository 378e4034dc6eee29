// testsift-companion: the model and HTTP libraries, kept out of testsift so that it builds and
// starts without them. It holds no ranking logic. lib/rank/protocol.h describes the calls.
#include <fmt/format.h>
#include <unistd.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "companion/booster.h"
#include "companion/chat.h"
#include "companion/embeddings.h"
#include "lib/base/bytes.h"
#include "lib/base/files.h"

namespace testsift::rank {
namespace {

template <typename Request>
bool serve(std::string_view task, typename Request::Answer (*answer)(const Request&)) {
  if (task != Request::task) return false;
  std::string input;
  while (read_some(STDIN_FILENO, input) > 0) {
  }
  return write_all(STDOUT_FILENO, encoded(answer(decoded<Request>(input))));
}

bool serve_any(const std::vector<std::string_view>& words) {
  if (words.size() != 2 || words[1] != protocol_version) return false;
  return serve(words[0], train_trees) || serve(words[0], predict_scores) ||
         serve(words[0], embed_and_compare) || serve(words[0], complete_chat);
}

}  // namespace
}  // namespace testsift::rank

int main(int count, char** arguments) {
  try {
    if (testsift::rank::serve_any({arguments + 1, arguments + count})) return 0;
    fmt::print(stderr, "testsift-companion answers only to a testsift of its own release\n");
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
  return 1;
}
