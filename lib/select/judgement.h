// A ruling in the making: the change, what is known about its file, and the ways to widen it.
#pragma once

#include <string>

#include "lib/select/judge.h"

namespace testsift {

class Judgement {
 public:
  Judgement(const Change& judged, JudgeContext& context);

  // Once a suite must run whole, no later finding takes that back.
  void rule(Code code, std::string detail = {});
  void rule_reach(Code code, std::string detail = {});
  void add_reach(NodeId file);
  void add_touchers(uint8_t touches);

  [[nodiscard]] Code code() const { return ruling_.code; }
  Haul& haul() { return ruling_.haul; }
  Ruling finish() && { return std::move(ruling_); }

  // How the changed file was measured.
  [[nodiscard]] bool is_imported() const;
  [[nodiscard]] bool is_recorded() const;
  [[nodiscard]] bool is_lossy() const;
  [[nodiscard]] bool has_lines() const;

  const Change& change;
  const ImpactMap& map;
  const Rules& rules;
  ReachFinder& finder;
  NameContext* const names;
  const NodeRecord record;

 private:
  Ruling ruling_;
};

}  // namespace testsift
