// What is known of one test, for one change, as numbers. Lessons and models store them by
// position, so only append, and raise `signals_version` when one changes its meaning.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

namespace testsift::rank {

inline constexpr uint32_t signals_version = 1;

// Each is 0 where nothing is known, and at most 1 unless it says otherwise.
enum class Signal : uint8_t {
  edited,           // The change adds or edits the test itself.
  file_edited,      // It edits the test's file.
  ran_lines,        // It ran an edited line. More, the more of the edits it ran.
  rare_lines,       // Few other tests ran that edit.
  ran_function,     // The share that it ran of an edited function.
  ran_mention,      // It ran a line that names an edited declaration.
  ran_file,         // It used a changed file. More, the more of its lines it ran.
  imports,          // 1 over the length of the chain of imports from its file to a changed one.
  file_name,        // Its file is named like a changed one.
  name,             // Its name has the edit's rarer words.
  text,             // So has its source.
  failing,          // It failed, and has not passed since.
  failed_recently,  // Halved for every few runs since.
  failed_with,      // It failed when one of these files changed before.
  flaky,            // How often it fails on good code.
  skipped,          // It was skipped when recorded.
  embedding,        // Its likeness to the diff, in standard deviations from the mean.
  suggested,        // The language model named it.
  count,
};

inline constexpr size_t signal_count = static_cast<size_t>(Signal::count);

// The groups in which signals are left out, to see what each adds. Lessons store the numbers.
enum class Layer : uint8_t {
  lines,
  imports,
  names,
  history,
  durations,
  embeddings,
  language_model
};

struct SignalInfo {
  std::string_view name;
  Layer layer;
  float weight;  // In the default order, as a natural logarithm of the odds of failing.
};

inline constexpr std::array<SignalInfo, signal_count> signal_table = {{
    {"edited", Layer::lines, 7},
    {"file_edited", Layer::lines, 1},
    {"ran_lines", Layer::lines, 4},
    {"rare_lines", Layer::lines, 2},
    {"ran_function", Layer::lines, 2},
    {"ran_mention", Layer::lines, 2},
    {"ran_file", Layer::lines, 1},
    {"imports", Layer::imports, 1},
    {"file_name", Layer::names, 1},
    {"name", Layer::names, 2},
    {"text", Layer::names, 3},
    {"failing", Layer::history, 12},
    {"failed_recently", Layer::history, 3},
    {"failed_with", Layer::history, 2},
    {"flaky", Layer::history, -3},
    {"skipped", Layer::history, -4},
    {"embedding", Layer::embeddings, 0.5},
    {"suggested", Layer::language_model, 1},
}};

// All that ordering needs of a test.
struct Row {
  std::vector<float> signals = std::vector<float>(signal_count);
  uint64_t microseconds = 0;
  // Tests with an equal number tend to pass or fail together.
  uint32_t file = 0;
  uint32_t function = 0;  // The cases of one parametrised test.
  uint32_t path = 0;      // They ran the same lines of the edited functions. 0 if they ran none.

  float& operator[](Signal signal) { return signals[static_cast<size_t>(signal)]; }
  float operator[](Signal signal) const { return signals[static_cast<size_t>(signal)]; }
  void raise(Signal signal, float value) {
    if (value > (*this)[signal]) (*this)[signal] = value;
  }
  static auto fields(auto& self) {
    return std::tie(self.signals, self.microseconds, self.file, self.function, self.path);
  }
};

}  // namespace testsift::rank
