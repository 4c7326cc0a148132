#pragma once

#include "api/operation.h"

namespace banyan {

Operation direction_remove_operation();

}  // namespace banyan
