#pragma once

#include "api/operation.h"

namespace banyan {

Operation removed_listing_operation();

}  // namespace banyan
