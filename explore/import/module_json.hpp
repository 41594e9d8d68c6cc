// A module on its way to a worker, which is the same build of gfsim.
#pragma once

#include "explore/import/module.hpp"
#include "explore/io/json_output.hpp"

namespace gfsim::explore {

Json module_json(const Module& module);
Module module_from_json(const Json& json);

}  // namespace gfsim::explore
