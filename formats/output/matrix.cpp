#include "formats/output/matrix.h"

#include <fmt/ranges.h>

#include <vector>

#include "lib/model/shard.h"

namespace testsift {

std::string write_matrix(std::span<const uint64_t> microseconds_by_job, std::string_view key) {
  std::vector<std::string> jobs;
  for (Shard shard{0, static_cast<uint32_t>(microseconds_by_job.size())}; shard.index < shard.count;
       ++shard.index) {
    jobs.push_back(fmt::format(R"({{"name":"{0}","shard":"{0}@{1}","seconds":{2:.1f}}})",
                               shard.text(), key,
                               static_cast<double>(microseconds_by_job[shard.index]) / 1e6));
  }
  return fmt::format("{{\"include\":[{}]}}\n", fmt::join(jobs, ","));
}

}  // namespace testsift
