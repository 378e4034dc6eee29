#include "lib/select/judgement.h"

#include <algorithm>

namespace testsift {
namespace {

bool is_measured_by(const Judgement& at, const auto& is_such) {
  return std::ranges::any_of(at.record.measured_by, [&](uint32_t batch) {
    return is_such(at.map.header().batches.at(batch));
  });
}

}  // namespace

Judgement::Judgement(const Change& judged, JudgeContext& context)
    : change(judged),
      map(context.map),
      rules(context.rules),
      finder(context.finder),
      names(context.names),
      record(change.file ? map.node(*change.file) : NodeRecord{}),
      ruling_{.haul = Haul(map.header().test_count)} {}

void Judgement::rule(Code code, std::string detail) {
  if (runs_whole(ruling_.code)) return;
  ruling_.code = code;
  ruling_.detail = std::move(detail);
}

void Judgement::add_reach(NodeId file) {
  if (const auto gap = finder.add_reach(file, ruling_.haul)) rule(Code::reach_unknown, *gap);
}

void Judgement::rule_reach(Code code, std::string detail) {
  rule(code, std::move(detail));
  add_reach(*change.file);
}

void Judgement::add_touchers(uint8_t touches) {
  ruling_.haul.add_all(map.touchers(*change.file, touches));
}

bool Judgement::is_imported() const {
  return is_measured_by(*this, [](const Batch& batch) { return batch.origin == Origin::imported; });
}

bool Judgement::is_recorded() const {
  return is_measured_by(*this, [](const Batch& batch) { return batch.origin == Origin::recorded; });
}

bool Judgement::is_lossy() const {
  return is_measured_by(*this, [](const Batch& batch) { return batch.lossy; });
}

bool Judgement::has_lines() const {
  return ((record.touched_by_tests | record.touched_outside) & Touches::lines) != 0;
}

}  // namespace testsift
