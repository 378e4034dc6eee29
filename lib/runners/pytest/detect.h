#pragma once

#include <vector>

#include "lib/model/rules.h"
#include "lib/record/checkout.h"

namespace testsift {

// One suite for each folder that pytest would take as its rootdir.
std::vector<Suite> detect_pytest(const Checkout& checkout);

}  // namespace testsift
