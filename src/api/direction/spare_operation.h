#pragma once

#include "api/direction/spare_keeper.h"
#include "api/operation.h"

namespace banyan {

/// One line.
std::string spare_text(const SpareStanding& spare);

Operation spare_operation();

}  // namespace banyan
