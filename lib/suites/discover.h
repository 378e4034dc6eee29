#pragma once

#include <string>
#include <vector>

#include "lib/git/repository.h"
#include "lib/model/suites.h"
#include "lib/record/checkout.h"

namespace testsift {

enum class Untracked : uint8_t { included, left_out };

Checkout read_checkout(const Repository& repository, Untracked untracked = Untracked::included);

// What every driver finds, by root. A suite is named after its folder, its runner, or both.
std::vector<Suite> find_suites(const Checkout& checkout);

// The same, but throws Failure if there is none.
std::vector<Suite> detect_suites(const Checkout& checkout);

// The rules, with the detected suites if they list none.
Rules with_suites(Rules rules, const Checkout& checkout);

// The suite of that name, or all of them if it is empty. Throws Failure.
SuiteList choose_suites(const Rules& rules, std::string_view name);

// A config that lists the suites, one to a line.
std::string config_text_for(const std::vector<Suite>& suites);

}  // namespace testsift
