#pragma once

#include "explore/io/json_output.hpp"

namespace gfsim::explore {

/// The JSON Schema of a sweep's config. It takes every spelling that read_config() takes, and
/// refuses what that does, as far as a schema can tell.
Json config_schema();

/// The result fields and the default goals, for the Python package and other scripts.
Json fields_json();

}  // namespace gfsim::explore
